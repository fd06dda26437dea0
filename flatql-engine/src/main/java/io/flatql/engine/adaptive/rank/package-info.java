/**
 * Strategies for rows that are picked by their place in an order within a group: the latest per
 * key, the nearest in time, or a percentile. Aggregates first find where those rows are.
 */
@NullMarked
package io.flatql.engine.adaptive.rank;

import org.jspecify.annotations.NullMarked;
