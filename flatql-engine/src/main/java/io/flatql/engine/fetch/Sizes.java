package io.flatql.engine.fetch;

import io.flatql.engine.context.ExecutionOptions;

/**
 * The row counts at which the choice of a plan changes. They follow the batch size, so a test with
 * tiny batches meets every choice on tiny tables.
 *
 * @param page about what one request returns: below it, the number of requests is all that counts
 * @param large above it, a read is worth a few extra requests that may avoid it
 */
public record Sizes(long page, long large) {
  public static Sizes of(ExecutionOptions options) {
    return new Sizes(2L * options.batchRows(), 16L * options.batchRows());
  }
}
