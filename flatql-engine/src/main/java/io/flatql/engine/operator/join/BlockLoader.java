package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the build side in blocks, each as large as the memory that is granted. */
final class BlockLoader implements AutoCloseable {
  private final HashJoinPlan plan;
  private final Operator input;
  private final RowBuffer buffer;
  // Per batch, its entries for each access path.
  private final List<List<KeyEntries>> entries = new ArrayList<>();
  private @Nullable Batch ahead;
  private boolean started;

  BlockLoader(HashJoinPlan plan, Operator input) {
    this.plan = plan;
    this.input = input;
    buffer = new RowBuffer(input.types(), plan.context().reserve(HashJoinPlan.OWNER));
  }

  /** Reads the rows of the next block, and returns their number. */
  int fill() {
    boolean fits = true;
    if (!started) {
      started = true;
      ahead = input.next();
    }
    while (fits && ahead != null) {
      plan.context().cancellation().check();
      List<KeyEntries> batchEntries = new ArrayList<>();
      long indexBytes = 0;
      for (AccessPath path : plan.paths()) {
        KeyEntries keys = path.build().entries(ahead);
        batchEntries.add(keys);
        indexBytes += JoinIndex.bytesToIndex(keys, path);
      }
      entries.add(batchEntries);
      fits = buffer.add(ahead, indexBytes);
      ahead = input.next();
    }
    if (ahead == null) {
      input.close();
    }
    return buffer.rowCount();
  }

  /** Whether there are rows beyond those that were filled in. */
  boolean hasMore() {
    return ahead != null;
  }

  BuildBlock build() {
    BuildBlock block =
        new BuildBlock(
            plan, buffer.takeRows(plan::isBounded, plan.context().cancellation()), entries);
    entries.clear();
    buffer.keepOnly(block.byteSize());
    return block;
  }

  /** Hands over the rows that were filled in and all after them, in place of building blocks. */
  void drainTo(Consumer<Batch> consumer) {
    entries.clear();
    buffer.takeBatches().forEach(consumer);
    buffer.close();
    for (; ahead != null; ahead = input.next()) {
      consumer.accept(ahead);
    }
    input.close();
  }

  @Override
  public void close() {
    ahead = null;
    entries.clear();
    buffer.close();
    input.close();
  }
}
