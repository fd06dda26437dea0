package io.flatql.engine.spill;

import io.flatql.engine.context.ExecutionContext;
import io.flatql.engine.key.KeyHashes;
import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.RowWidths;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Splits rows that were refused memory among stores on disk, so that equal keys meet in one store
 * and keep their order. Two partitioners of the same count and level split keys alike.
 */
public final class Partitioner implements AutoCloseable {
  private static final int FEWEST_PARTITIONS = 4;
  private static final int MOST_PARTITIONS = 128;

  /** The smallest block that is worth a write of its own. */
  private static final long BLOCK_BYTES = 32 << 10;

  private final int level;
  private final ExecutionContext context;
  private final List<BatchStore> partitions = new ArrayList<>();
  // Rows wait here, with the hashes of their keys, until each partition can expect a block.
  private final RowBuffer waiting;
  private final List<long[]> hashes = new ArrayList<>();
  private long waitingBytes;

  /**
   * Starts empty partitions.
   *
   * @param level 0 for an input, and one more each time that a partition is split again
   */
  public Partitioner(
      List<SqlType> types, int count, int level, ExecutionContext context, String owner) {
    this.level = level;
    this.context = context;
    waiting = new RowBuffer(types, context.reserve(owner));
    SpillFile file = new SpillFile(context, owner);
    for (int i = 0; i < count; i++) {
      partitions.add(new BatchStore(types, context, owner, file, true));
    }
  }

  /** How many partitions suit an input of unknown size. */
  public static int defaultCount(ExecutionContext context) {
    return withinBounds(context.options().memory().limit() / (8 * BLOCK_BYTES));
  }

  /** How many partitions split {@code size} rows or bytes into parts well under {@code fitting}. */
  public static int countFor(long size, long fitting) {
    return withinBounds(2 * size / Math.max(1, fitting) + 1);
  }

  /** Adds rows, given with their keys. */
  public void add(Batch rows, Batch keys) {
    context.cancellation().check();
    hashes.add(KeyHashes.of(keys, level));
    long workingBytes = (long) rows.rowCount() * (Long.BYTES + Integer.BYTES);
    waitingBytes += rows.byteSize() + workingBytes;
    if (!waiting.add(rows, workingBytes) || waitingBytes >= partitions.size() * BLOCK_BYTES) {
      flush();
    }
  }

  /** The partitions, empty ones too. Close each when done with it, or the partitioner for all. */
  public List<BatchStore> finish() {
    flush();
    return List.copyOf(partitions);
  }

  @Override
  public void close() {
    for (BatchStore partition : partitions) {
      partition.close();
    }
    hashes.clear();
    waiting.close();
  }

  private static int withinBounds(long count) {
    return (int) Math.max(FEWEST_PARTITIONS, Math.min(MOST_PARTITIONS, count));
  }

  private void flush() {
    Batch rows = waiting.takeAll(context.cancellation());
    RowWidths widths = new RowWidths(rows);
    int[][] members = members();
    for (int i = 0; i < members.length; i++) {
      for (int from = 0, size; from < members[i].length; from += size) {
        int most = Math.min(context.options().batchRows(), members[i].length - from);
        size = widths.fitting(members[i], from, most, context.options().batchBytes());
        partitions.get(i).add(rows.gather(Arrays.copyOfRange(members[i], from, from + size), size));
      }
    }
    hashes.clear();
    waitingBytes = 0;
    waiting.keepOnly(0);
  }

  /** The waiting rows of each partition. */
  private int[][] members() {
    int[] sizes = new int[partitions.size()];
    for (long[] batch : hashes) {
      for (long hash : batch) {
        sizes[partitionOf(hash)]++;
      }
    }
    int[][] members = new int[sizes.length][];
    Arrays.setAll(members, i -> new int[sizes[i]]);
    Arrays.fill(sizes, 0);
    int row = 0;
    for (long[] batch : hashes) {
      for (long hash : batch) {
        int partition = partitionOf(hash);
        members[partition][sizes[partition]++] = row++;
      }
    }
    return members;
  }

  private int partitionOf(long hash) {
    return (int) (((hash >>> Integer.SIZE) * partitions.size()) >>> Integer.SIZE);
  }
}
