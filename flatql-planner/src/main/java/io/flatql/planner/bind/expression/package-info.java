/**
 * Binds the expressions of one query level: names, calls, stars and subqueries. A query inside one
 * is handed back through {@code NestedQueryBinder}.
 */
@NullMarked
package io.flatql.planner.bind.expression;

import org.jspecify.annotations.NullMarked;
