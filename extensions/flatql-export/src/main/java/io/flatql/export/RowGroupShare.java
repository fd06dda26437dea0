package io.flatql.export;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The heap that one Parquet file may fill with the row group that it is building. The n-th of the
 * files that are open in the JVM gets an n-th of a sixteenth of the heap, so 24 files together hold
 * under a quarter of it.
 */
final class RowGroupShare implements AutoCloseable {
  private static final long MOST_BYTES = 128L << 20;
  private static final long FEWEST_BYTES = 64L << 10;
  private static final int HEAP_DIVISOR = 16;
  private static final AtomicInteger OPEN_FILES = new AtomicInteger();

  private final long bytes;
  private boolean closed;

  RowGroupShare() {
    long share = Runtime.getRuntime().maxMemory() / HEAP_DIVISOR / OPEN_FILES.incrementAndGet();
    bytes = Math.max(FEWEST_BYTES, Math.min(MOST_BYTES, share));
  }

  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      OPEN_FILES.decrementAndGet();
    }
  }
}
