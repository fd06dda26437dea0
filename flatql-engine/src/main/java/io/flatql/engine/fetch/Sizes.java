package io.flatql.engine.fetch;

import io.flatql.engine.data.context.ExecutionOptions;

/**
 * The row counts at which the choice of a plan changes. They follow the batch size, so a test with
 * tiny batches meets every choice on tiny tables.
 *
 * @param small below it, waiting for keys to narrow a read costs more than it can save
 * @param page about what one request returns: below it, the number of requests is all that counts
 * @param large above it, a read is worth a few extra requests that may avoid it
 */
public record Sizes(long small, long page, long large) {
  private static final long FEWEST_SMALL = 16;

  public static Sizes of(ExecutionOptions options) {
    return new Sizes(
        Math.max(FEWEST_SMALL, options.batchRows() / 8),
        2L * options.batchRows(),
        16L * options.batchRows());
  }
}
