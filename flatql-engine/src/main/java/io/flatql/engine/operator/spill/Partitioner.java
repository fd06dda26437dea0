package io.flatql.engine.operator.spill;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.key.KeyHashes;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.collect.Items;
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

  /** The size at which a block is worth a write of its own. */
  private static final long BLOCK_BYTES = 48 << 10;

  private final List<SqlType> types;
  private final int level;
  private final ExecutionContext context;
  private final Reservation reservation;
  private final List<Partition> partitions = new ArrayList<>();

  /**
   * Starts empty partitions.
   *
   * @param level 0 for an input, and one more each time that a partition is split again
   */
  public Partitioner(
      List<SqlType> types, int count, int level, ExecutionContext context, String owner) {
    this.types = types;
    this.level = level;
    this.context = context;
    reservation = context.reserve(owner);
    SpillFile file = new SpillFile(context, owner);
    for (int i = 0; i < count; i++) {
      partitions.add(new Partition(new BatchStore(types, context, owner, file, true)));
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
    long[] hashes = KeyHashes.of(keys, level);
    int[] sizes = new int[partitions.size()];
    for (long hash : hashes) {
      sizes[partitionOf(hash)]++;
    }
    int[][] members = new int[sizes.length][];
    Arrays.setAll(members, i -> new int[sizes[i]]);
    Arrays.fill(sizes, 0);
    for (int row = 0; row < hashes.length; row++) {
      int partition = partitionOf(hashes[row]);
      members[partition][sizes[partition]++] = row;
    }
    for (int i = 0; i < sizes.length; i++) {
      if (sizes[i] > 0) {
        partitions.get(i).add(rows.gather(members[i], sizes[i]));
      }
    }
  }

  /** The partitions, empty ones too. Close each when done with it, or the partitioner for all. */
  public List<BatchStore> finish() {
    partitions.forEach(Partition::flush);
    return Items.map(partitions, partition -> partition.store);
  }

  @Override
  public void close() {
    partitions.forEach(partition -> partition.store.close());
    partitions.clear();
    reservation.close();
  }

  private static int withinBounds(long count) {
    return (int) Math.max(FEWEST_PARTITIONS, Math.min(MOST_PARTITIONS, count));
  }

  private int partitionOf(long hash) {
    return (int) (((hash >>> Integer.SIZE) * partitions.size()) >>> Integer.SIZE);
  }

  /** Joins small pieces into blocks before they are written. */
  private final class Partition {
    private final BatchStore store;
    private final List<Batch> pieces = new ArrayList<>();
    private int rows;
    private long reserved;

    Partition(BatchStore store) {
      this.store = store;
    }

    void add(Batch piece) {
      pieces.add(piece);
      rows += piece.rowCount();
      long bytes = piece.retainedBytes();
      boolean isFull = rows >= context.options().batchRows() || reserved + bytes >= BLOCK_BYTES;
      if (isFull || !reservation.tryGrow(bytes)) {
        flush();
      } else {
        reserved += bytes;
      }
    }

    void flush() {
      store.add(Batch.concat(types, pieces));
      pieces.clear();
      reservation.shrink(reserved);
      rows = 0;
      reserved = 0;
    }
  }
}
