package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.operator.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Joins two inputs in one pass over the probe side per block of the build side. There is one block
 * unless memory is short and the rows cannot be partitioned, as when they share a key.
 */
final class BlockJoin implements AutoCloseable {
  private final HashJoinPlan plan;
  private final BlockLoader loader;
  private final ProbePasses passes;
  private @Nullable BuildBlock block;
  private @Nullable Probe probe;
  private boolean passEnded;

  /** Takes a loader that has filled in its first block. */
  BlockJoin(HashJoinPlan plan, BlockLoader loader, Operator probeInput) {
    this.plan = plan;
    this.loader = loader;
    passes = new ProbePasses(plan, probeInput);
  }

  /**
   * The next part of the output, perhaps empty and valid until the next call, or null at the end.
   */
  @Nullable Pairs next() {
    if (passEnded) {
      block = null;
      if (!loader.hasMore()) {
        return null;
      }
      passEnded = false;
      passes.rewind();
      loader.fill();
    }
    if (block == null) {
      block = loader.build();
    }
    Pairs matches = nextMatches(block);
    if (matches != null) {
      return matches;
    }
    passEnded = true;
    HeldRows noRows = HeldRows.of(Batch.empty(plan.probe().types()));
    UnpairedRows lone = plan.build().lone();
    return lone == UnpairedRows.NONE
        ? new Pairs(noRows, block.rows(), 0)
        : Pairs.loneBuildRows(lone, block.rows(), block.matched(), noRows);
  }

  @Override
  public void close() {
    loader.close();
    passes.close();
  }

  private @Nullable Pairs nextMatches(BuildBlock current) {
    while (true) {
      if (probe == null) {
        probe = passes.next(current, !loader.hasMore());
        if (probe == null) {
          return null;
        }
      }
      Pairs matches = probe.next();
      if (matches != null) {
        return matches;
      }
      if (loader.hasMore()) {
        passes.remember(probe);
      }
      probe = null;
    }
  }
}
