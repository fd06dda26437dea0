package io.flatql.engine.harness;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.MemoryBudget;
import java.nio.file.Path;

/** Execution contexts for tests. */
public final class Contexts {
  public static final Path TEMPORARY_FOLDER = Path.of(System.getProperty("java.io.tmpdir"));
  public static final long AMPLE_MEMORY = 1L << 30;

  private Contexts() {}

  public static ExecutionContext ample() {
    return withMemory(AMPLE_MEMORY);
  }

  public static ExecutionContext withMemory(long bytes) {
    return of(
        new MemoryBudget(bytes),
        ExecutionOptions.DEFAULT_BATCH_ROWS,
        TEMPORARY_FOLDER,
        Long.MAX_VALUE);
  }

  public static ExecutionContext of(
      MemoryBudget memory, int batchRows, Path spillFolder, long spillLimit) {
    return new ExecutionContext(
        new ExecutionOptions(
            memory, batchRows, 2 * batchRows, spillFolder, spillLimit, Long.MAX_VALUE, true),
        new Cancellation(null));
  }
}
