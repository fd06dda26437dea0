package io.flatql.engine.operator.window;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.sort.BinarySearch;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole partitions of the sorted rows, in memory or on disk, with positions counted from 0. */
final class Segment implements AutoCloseable {
  static final String OWNER = "window";

  private final List<Symbol> layout;
  private final ExecutionContext context;
  private final BatchStore store;
  private final List<WorkingMemory> holdings = new ArrayList<>();
  private final WorkingMemory marksMemory;
  private int[] batchStarts = new int[2];
  private long[] partitionBits = new long[0];
  private long[] peerBits = new long[0];
  private int rowCount;
  private int mostBatchRows;
  private @Nullable RankSelectBitmap partitions;
  private @Nullable RankSelectBitmap peers;
  // Most functions ask for the batch that is being given out, which is then read only once.
  private PagedRows.@Nullable Page current;

  Segment(List<Symbol> layout, ExecutionContext context) {
    this.layout = layout;
    this.context = context;
    store = new BatchStore(Items.map(layout, Symbol::type), context, OWNER);
    marksMemory = newMemory();
  }

  /** Adds rows, with what begins at each, from {@code boundaries[from]} on. */
  void add(Batch rows, byte[] boundaries, int from) {
    int total = PagedRows.extend(rowCount, rows.rowCount());
    if (Validity.words(total) > peerBits.length) {
      marksMemory.require(2 * RankSelectBitmap.bytesFor(total));
      partitionBits = Arrays.copyOf(partitionBits, 2 * Validity.words(total));
      peerBits = Arrays.copyOf(peerBits, partitionBits.length);
    }
    for (int i = from; rowCount < total; i++, rowCount++) {
      peerBits[rowCount >>> 6] |= (long) (boundaries[i] & 1) << rowCount;
      partitionBits[rowCount >>> 6] |= (long) (boundaries[i] >>> 1) << rowCount;
    }
    store.add(rows);
    mostBatchRows = Math.max(mostBatchRows, rows.rowCount());
    if (store.batchCount() == batchStarts.length) {
      batchStarts = Arrays.copyOf(batchStarts, 2 * batchStarts.length);
    }
    batchStarts[store.batchCount()] = rowCount;
  }

  int rowCount() {
    return rowCount;
  }

  /** The size of its largest batch. */
  int mostBatchRows() {
    return mostBatchRows;
  }

  long byteSize() {
    return store.byteSize();
  }

  ExecutionContext context() {
    return context;
  }

  /** The first row of each partition. */
  RankSelectBitmap partitions() {
    if (partitions == null) {
      partitions = new RankSelectBitmap(partitionBits, rowCount);
    }
    return partitions;
  }

  /** The first row of each group of rows that the window's order leaves tied. */
  RankSelectBitmap peers() {
    if (peers == null) {
      peers = new RankSelectBitmap(peerBits, rowCount);
    }
    return peers;
  }

  /** The number of the partition, from 0, of each of these rows. */
  int[] partitionNumbers(int first, int count) {
    int[] numbers = new int[count];
    int number = partitions().countBefore(first + 1) - 1;
    int row = 0;
    while (row < count) {
      int end = Math.min(count, partitions().runEnd(first + row) - first);
      Arrays.fill(numbers, row, end, number++);
      row = end;
    }
    return numbers;
  }

  /** The batch that holds a position, which becomes the one that is being given out. */
  PagedRows.Page turnTo(int position) {
    current = pageAt(position);
    return current;
  }

  PagedRows.Page pageAt(int position) {
    if (current != null && current.contains(position)) {
      return current;
    }
    context.cancellation().check();
    int index =
        BinarySearch.first(0, store.batchCount(), batch -> batchStarts[batch + 1] > position);
    return new PagedRows.Page(batchStarts[index], store.batch(index));
  }

  /** Computes an expression for the segment's batches. */
  Evaluator evaluator(Expr expr) {
    return Evaluator.compile(expr, layout);
  }

  SegmentColumns columns(List<Expr> exprs) {
    return new SegmentColumns(
        this, Items.map(exprs, Expr::type), Projection.compile(exprs, layout));
  }

  /** Memory that is given back when the segment is closed. */
  WorkingMemory newMemory() {
    WorkingMemory memory = new WorkingMemory(context, OWNER);
    holdings.add(memory);
    return memory;
  }

  @Override
  public void close() {
    store.close();
    holdings.forEach(WorkingMemory::close);
  }
}
