package io.flatql.engine.operator.sort;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.RowBuffer;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Orders its input, ties as they came. With a limit it holds only the rows that can still be among
 * the first. Refused memory, it writes sorted runs to disk and merges them.
 */
public final class SortOperator implements Operator {
  private final Operator input;
  private final Projection computedKeys;
  private final SortPlan plan;
  private final ExecutionOptions options;
  private final RowBuffer buffer;
  private final SpilledRuns runs;
  private boolean started;
  private long remaining;
  // The keys of the last of the best rows so far, once there are as many as the limit.
  private @Nullable Batch cutOff;
  private @Nullable SortedRows sorted;
  private @Nullable RunMerger merger;

  /** Gives the first {@code limit} rows: {@code Limit.ALL} for all. */
  public SortOperator(Operator input, List<SortKey> order, long limit, ExecutionContext context) {
    this.input = input;
    List<Symbol> layout = new ArrayList<>(input.layout());
    List<Expr> computed = new ArrayList<>();
    List<Integer> keyColumns = new ArrayList<>();
    for (SortKey key : order) {
      if (key.expr() instanceof Symbol symbol) {
        keyColumns.add(layout.indexOf(symbol));
      } else {
        keyColumns.add(layout.size());
        layout.add(new Symbol("key", key.expr().type()));
        computed.add(key.expr());
      }
    }
    computedKeys = Projection.compile(computed, input.layout());
    plan = new SortPlan(layout, keyColumns, RowOrder.of(order), limit, context);
    options = context.options();
    buffer = new RowBuffer(plan.types(), context.reserve(SortPlan.OWNER));
    runs = new SpilledRuns(plan);
    remaining = limit;
  }

  @Override
  public List<Symbol> layout() {
    return input.layout();
  }

  @Override
  public @Nullable Batch next() {
    plan.context().cancellation().check();
    if (!started && remaining > 0) {
      started = true;
      readInput();
    }
    while (sorted != null && remaining > 0) {
      Batch batch =
          sorted.next((int) Math.min(options.batchRows(), remaining), options.batchBytes());
      if (batch != null) {
        remaining -= batch.rowCount();
        return new Batch(batch.columns().subList(0, layout().size()), batch.rowCount());
      }
      sorted = merger == null ? null : merger.next();
    }
    close();
    return null;
  }

  @Override
  public void close() {
    remaining = 0;
    sorted = null;
    merger = null;
    buffer.close();
    runs.close();
    input.close();
  }

  private void readInput() {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      plan.context().cancellation().check();
      add(beforeCutOff(batch.append(computedKeys.evaluate(batch).columns())));
    }
    input.close();
    if (runs.isEmpty()) {
      sorted = sortBuffer();
      buffer.keepOnly(sorted.retainedBytes());
    } else {
      spill();
      merger = runs.merge();
      sorted = merger.next();
    }
  }

  private void add(Batch rows) {
    if (rows.rowCount() == 0) {
      return;
    }
    boolean fits = hold(rows);
    if (buffer.rowCount() / 2 >= plan.limit()) {
      fits = keepBest();
    }
    if (!fits) {
      spill();
    }
  }

  private boolean hold(Batch rows) {
    return buffer.add(rows, RowOrder.bytesToSort(rows.rowCount()));
  }

  private boolean keepBest() {
    int count = (int) plan.limit();
    Batch best = Objects.requireNonNull(sortBuffer().next(count, Long.MAX_VALUE));
    cutOff = plan.keys(best).slice(count - 1, 1);
    return hold(best);
  }

  private Batch beforeCutOff(Batch rows) {
    if (cutOff == null) {
      return rows;
    }
    Batch keys = plan.keys(rows);
    int[] kept = new int[rows.rowCount()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      if (plan.order().compare(keys, row, cutOff, 0) < 0) {
        kept[count++] = row;
      }
    }
    return rows.gather(kept, count);
  }

  private void spill() {
    if (buffer.rowCount() > 0) {
      runs.add(sortBuffer());
    }
    buffer.keepOnly(0);
    runs.compact();
  }

  private SortedRows sortBuffer() {
    return plan.sort(buffer.takeRows(plan.keyColumns()::contains, plan.context().cancellation()));
  }
}
