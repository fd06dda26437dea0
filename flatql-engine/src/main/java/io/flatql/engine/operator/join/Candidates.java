package io.flatql.engine.operator.join;

/**
 * For each entry of a probe batch, the positions in a {@link JoinIndex} that are still to be tried.
 */
record Candidates(KeyEntries entries, int[] starts, int[] ends) {
  int count() {
    return starts.length;
  }
}
