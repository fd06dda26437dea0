/**
 * What a statement can name: the tables and columns in scope, where each column comes from, and the
 * rows of the queries that are already bound.
 */
@NullMarked
package io.flatql.planner.bind.scope;

import org.jspecify.annotations.NullMarked;
