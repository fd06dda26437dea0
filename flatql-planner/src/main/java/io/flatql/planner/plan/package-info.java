/** The logical plan: immutable nodes that the binder makes, rules rewrite and the engine runs. */
@NullMarked
package io.flatql.planner.plan;

import org.jspecify.annotations.NullMarked;
