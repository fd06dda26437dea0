/**
 * Aggregates that read their rows by rank, such as quantiles and lists: the size of a group enters,
 * the ranks to read leave, and the values found there become the result.
 */
@NullMarked
package io.flatql.engine.operator.aggregate.pick;

import org.jspecify.annotations.NullMarked;
