/** Binds the calls of the fluent API with the binders of the SQL clauses that they stand for. */
@NullMarked
package io.flatql.planner.bind.fluent;

import org.jspecify.annotations.NullMarked;
