/**
 * Gives a statement its meaning. A syntax tree enters, with the catalog, the functions and the
 * parameters; a typed logical plan leaves, in which every name is a symbol, every implicit cast is
 * written out and every subquery is a join.
 *
 * <p>Each package below uses only those after it: fluent, query, from, expression, step, typing,
 * scope, constant, check.
 */
@NullMarked
package io.flatql.planner.bind;

import org.jspecify.annotations.NullMarked;
