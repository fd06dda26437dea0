/** Typed expressions: what the binder makes, rules rewrite, and the engine and sources compute. */
@NullMarked
package io.flatql.planner.expression;

import org.jspecify.annotations.NullMarked;
