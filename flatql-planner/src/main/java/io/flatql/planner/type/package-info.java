/** SQL types, and the values of those that Java has no class for. */
@NullMarked
package io.flatql.planner.type;

import org.jspecify.annotations.NullMarked;
