/**
 * The function registry that the planner sees: a name and arguments enter, and a typed call leaves.
 */
@NullMarked
package io.flatql.engine.function;

import org.jspecify.annotations.NullMarked;
