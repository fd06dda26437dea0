package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * For each entry of a probe batch, the positions in a {@link JoinIndex} that are still to be tried.
 *
 * @param bounds the batch's operands of the bands, or null if bands do not narrow the search
 */
record Candidates(KeyEntries entries, int[] starts, int[] ends, @Nullable Batch bounds) {
  int count() {
    return starts.length;
  }
}
