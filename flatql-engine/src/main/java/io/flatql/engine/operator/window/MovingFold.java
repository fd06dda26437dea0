package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.RowFilter;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.aggregate.fold.Fold;
import io.flatql.engine.operator.window.frame.Frames;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fold over any frames, in bounded memory. The segment is cut into blocks. The two blocks in
 * which a frame ends have a tree of their rows, kept while it is in use, and the blocks between
 * come from one tree with a leaf per block.
 */
final class MovingFold implements WindowEvaluation {
  private static final int MOST_BLOCK_ROWS = 512;
  private static final int FEWEST_TREES = 2 * Frames.MOST_PIECES + 2;

  private final Segment segment;
  private final Fold fold;
  private final SegmentColumns inputs;
  private final RowFilter filter;
  private final FrameFinder finder;
  private final WorkingMemory memory;
  private final int blockShift;
  private final int blockRows;
  // The slots hold a batch's results, then the tree of blocks, and then the trees of rows.
  private final int resultSlots;
  private @Nullable FoldTree blocks;
  private final @Nullable FoldTree[] treeOfBlock;
  private final BitSet evicted = new BitSet();
  private final Deque<Integer> blocksWithTree = new ArrayDeque<>();
  private int mostTrees;
  private int reloadsInBatch;

  MovingFold(Segment segment, Aggregation aggregation, Fold fold, FrameFinder finder) {
    this.segment = segment;
    this.fold = fold;
    this.finder = finder;
    inputs = segment.columns(aggregation.inputs());
    filter = aggregation.rowFilter();
    memory = segment.newMemory();
    resultSlots = segment.mostBatchRows();
    blockRows =
        Integer.highestOneBit(Math.max(2, Math.min(MOST_BLOCK_ROWS, resultSlots / FEWEST_TREES)));
    blockShift = Integer.numberOfTrailingZeros(blockRows);
    treeOfBlock = new FoldTree[(segment.rowCount() >>> blockShift) + 1];
    mostTrees = FEWEST_TREES;
    memory.require(bytesWith(mostTrees));
    fold.resize(slotsWith(mostTrees));
  }

  @Override
  public Vector evaluate(CurrentRows rows) {
    Frames frames = finder.find(rows);
    reloadsInBatch = 0;
    for (int row = 0; row < frames.count(); row++) {
      fold.clear(row);
      for (int piece = 0; piece < frames.pieces(); piece++) {
        if (frames.start(row, piece) < frames.end(row, piece)) {
          mergeRange(row, frames.start(row, piece), frames.end(row, piece));
        }
      }
    }
    return fold.results(0, frames.count());
  }

  private void mergeRange(int target, int start, int end) {
    int first = start >>> blockShift;
    int last = (end - 1) >>> blockShift;
    int offset = first << blockShift;
    treeOf(first).mergeInto(target, start - offset, Math.min(blockRows, end - offset));
    if (last > first + 1) {
      blocks().mergeInto(target, first + 1, last);
    }
    if (last > first) {
      treeOf(last).mergeInto(target, 0, end - (last << blockShift));
    }
  }

  private FoldTree blocks() {
    if (blocks == null) {
      FoldTree tree = new FoldTree(fold, resultSlots, treeOfBlock.length);
      feed(0, segment.rowCount(), position -> tree.slotOf(position >>> blockShift));
      tree.build();
      blocks = tree;
    }
    return blocks;
  }

  private FoldTree treeOf(int block) {
    FoldTree known = treeOfBlock[block];
    return known != null ? known : load(block);
  }

  private FoldTree load(int block) {
    segment.context().cancellation().check();
    reloadsInBatch += evicted.get(block) ? 1 : 0;
    FoldTree tree = spareTree();
    int start = block << blockShift;
    tree.clearLeaves();
    feed(
        start,
        start + Math.min(blockRows, segment.rowCount() - start),
        position -> tree.slotOf(position - start));
    tree.build();
    treeOfBlock[block] = tree;
    blocksWithTree.add(block);
    return tree;
  }

  /** A new tree, or the oldest. Frames that jump to and fro are given more trees. */
  private FoldTree spareTree() {
    boolean jumpsAbout = reloadsInBatch > FEWEST_TREES * (resultSlots / blockRows + 1);
    // Growing holds the old slots and the new at once, and the new ones will hold values too.
    if (blocksWithTree.size() == mostTrees
        && jumpsAbout
        && memory.request(bytesWith(3 * mostTrees) + 4 * fold.heldBytes())) {
      mostTrees *= 2;
      fold.resize(slotsWith(mostTrees));
    }
    if (blocksWithTree.size() < mostTrees) {
      return new FoldTree(fold, slotsWith(blocksWithTree.size()), blockRows);
    }
    int oldest = blocksWithTree.remove();
    FoldTree tree = Objects.requireNonNull(treeOfBlock[oldest]);
    treeOfBlock[oldest] = null;
    evicted.set(oldest);
    return tree;
  }

  private void feed(int start, int end, IntUnaryOperator slotOfPosition) {
    int position = start;
    while (position < end) {
      Batch rows = inputs.rowsFrom(position, end);
      int[] slots =
          IntStream.range(position, position + rows.rowCount()).map(slotOfPosition).toArray();
      filter.feed(slots, rows, fold::add);
      memory.require(bytesWith(mostTrees));
      position += slots.length;
    }
  }

  private int slotsWith(int trees) {
    return resultSlots + 2 * treeOfBlock.length + 2 * blockRows * trees;
  }

  /**
   * The results and the fewest trees are the batch that is being worked on, and are not counted.
   */
  private long bytesWith(int trees) {
    long slots = 2L * treeOfBlock.length + 2L * blockRows * (trees - FEWEST_TREES);
    return slots * fold.slotBytes() + fold.heldBytes();
  }
}
