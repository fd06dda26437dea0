/**
 * Aggregates whose state has a fixed size and can be merged, such as sums and extremes: rows enter
 * numbered slots, and one value per slot leaves.
 */
@NullMarked
package io.flatql.engine.operator.aggregate.fold;

import org.jspecify.annotations.NullMarked;
