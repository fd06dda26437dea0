package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the probe side once per build block, and remembers which of its rows have matched. */
final class ProbePasses implements AutoCloseable {
  private static final List<SqlType> FLAG_TYPES = List.of(ScalarType.BIGINT);

  private final HashJoinPlan plan;
  private final Operator input;
  private final BatchStore rows;
  // Each batch of these holds the bitmap of one batch of rows.
  private BatchStore flags;
  private BatchStore nextFlags;
  private boolean isFirstPass = true;
  private int position;

  ProbePasses(HashJoinPlan plan, Operator input) {
    this.plan = plan;
    this.input = input;
    rows = BatchStore.onDisk(input.types(), plan.context(), HashJoinPlan.OWNER);
    flags = newFlags();
    nextFlags = newFlags();
  }

  /** The search for the next batch's matches, or null at the end of the pass. */
  @Nullable Probe next(BuildBlock block, boolean isLastBlock) {
    if (isFirstPass) {
      Batch batch = input.next();
      if (batch == null) {
        input.close();
        return null;
      }
      if (!isLastBlock) {
        rows.add(batch);
      }
      return new Probe(plan, block, batch, new long[Validity.words(batch.rowCount())], isLastBlock);
    }
    if (position == rows.batchCount()) {
      return null;
    }
    long[] matched = ((LongVector) flags.batch(position).column(0)).values().clone();
    return new Probe(plan, block, rows.batch(position++), matched, isLastBlock);
  }

  /** Keeps the outcome of a finished search for the next pass. */
  void remember(Probe probe) {
    long[] matched = probe.matched();
    Vector words = new LongVector(ScalarType.BIGINT, matched.length, matched, null);
    nextFlags.add(new Batch(List.of(words), matched.length));
  }

  void rewind() {
    isFirstPass = false;
    position = 0;
    flags.close();
    flags = nextFlags;
    nextFlags = newFlags();
  }

  @Override
  public void close() {
    rows.close();
    flags.close();
    nextFlags.close();
    input.close();
  }

  private BatchStore newFlags() {
    return new BatchStore(FLAG_TYPES, plan.context(), HashJoinPlan.OWNER);
  }
}
