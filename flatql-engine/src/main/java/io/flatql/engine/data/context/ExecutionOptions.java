package io.flatql.engine.data.context;

import io.flatql.engine.data.memory.MemoryBudget;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a statement runs with.
 *
 * @param batchRows the number of rows that operators aim for in a batch
 * @param pageRows about how many rows one request to a source returns
 * @param spillFolder where spill files go, or null if spilling is off
 * @param spillLimit the most bytes that one statement may have on disk
 * @param fetchLimit the most rows that one statement may fetch from its sources
 * @param pushdown whether sources are given any work beyond reading columns
 */
public record ExecutionOptions(
    MemoryBudget memory,
    int batchRows,
    int pageRows,
    @Nullable Path spillFolder,
    long spillLimit,
    long fetchLimit,
    boolean pushdown) {
  public static final int DEFAULT_BATCH_ROWS = 4096;
  public static final int DEFAULT_PAGE_ROWS = 8192;

  private static final long FEWEST_BATCH_BYTES = 64 << 10;
  private static final long MOST_BATCH_BYTES = 4 << 20;

  /** The size at which operators end a batch of wide rows early. */
  public long batchBytes() {
    return Math.max(FEWEST_BATCH_BYTES, Math.min(MOST_BATCH_BYTES, memory.limit() / 256));
  }

  public ExecutionOptions withFetchLimit(long rows) {
    return new ExecutionOptions(
        memory, batchRows, pageRows, spillFolder, spillLimit, rows, pushdown);
  }
}
