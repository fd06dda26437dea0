package io.flatql.engine.operator.window;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the window functions of one partitioning and order. Rows leave sorted by both. */
public final class WindowOperator implements Operator {
  /** The rows per batch when each may carry a list of its whole frame. */
  private static final int COLLECTING_BATCH_ROWS = 64;

  private final List<Symbol> layout;
  private final Operator input;
  private final int inputWidth;
  private final boolean onlyNumbersRows;
  private final List<CallPlan> plans;
  private final SegmentReader reader;
  private final Cancellation cancellation;
  private final int batchRows;
  private @Nullable Segment segment;
  private List<WindowEvaluation> evaluations = List.of();
  private int position;
  private long rowsNumbered;
  private boolean isDone;

  public WindowOperator(Operator input, Window node, ExecutionContext context) {
    layout = Items.concat(input.layout(), node.calls().keySet());
    this.input = input;
    inputWidth = input.layout().size();
    cancellation = context.cancellation();
    Map<Symbol, Expr> columns = new LinkedHashMap<>(Plans.zip(input.layout(), input.layout()));
    List<SortKey> keys =
        Items.map(
            Items.concat(Items.map(node.partition(), SortKey::ascending), node.order()),
            key -> key.map(expr -> column(expr, columns)));
    List<SortKey> order = keys.subList(node.partition().size(), keys.size());
    plans = Items.map(node.calls().values(), call -> new CallPlan(call, order));
    onlyNumbersRows = keys.isEmpty() && plans.stream().allMatch(CallPlan::onlyNumbersRows);
    batchRows =
        plans.stream().anyMatch(CallPlan::collectsFrame)
            ? Math.min(COLLECTING_BATCH_ROWS, context.options().batchRows())
            : context.options().batchRows();
    Operator keyed =
        columns.size() == inputWidth
            ? input
            : new ProjectOperator(input, columns, context.options().batchBytes());
    reader =
        new SegmentReader(
            keys.isEmpty() ? keyed : new SortOperator(keyed, keys, Limit.ALL, context),
            keys.stream().map(SortKey::expr).mapToInt(keyed.layout()::indexOf).toArray(),
            node.partition().size(),
            context);
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    if (isDone) {
      return null;
    }
    cancellation.check();
    return onlyNumbersRows ? nextNumbered() : nextEvaluated();
  }

  @Override
  public void close() {
    isDone = true;
    segment = null;
    evaluations = List.of();
    reader.close();
  }

  private @Nullable Batch nextEvaluated() {
    if (segment == null || position == segment.rowCount()) {
      evaluations = List.of();
      Segment next = reader.next();
      if (next.rowCount() == 0) {
        close();
        return null;
      }
      evaluations = Items.map(plans, plan -> plan.start(next));
      segment = next;
      position = 0;
    }
    PagedRows.Page page = segment.turnTo(position);
    int count = Math.min(batchRows, page.end() - position);
    CurrentRows rows =
        new CurrentRows(segment, page.rows().slice(position - page.start(), count), position);
    position += count;
    return new Batch(rows.batch().columns().subList(0, inputWidth), count)
        .append(Items.map(evaluations, evaluation -> evaluation.evaluate(rows)));
  }

  /** {@code row_number() OVER ()} holds no rows, so that a LIMIT above it stops its input. */
  private @Nullable Batch nextNumbered() {
    Batch rows = input.next();
    if (rows == null) {
      return null;
    }
    long[] numbers = new long[rows.rowCount()];
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = ++rowsNumbered;
    }
    return rows.append(
        Collections.nCopies(
            plans.size(), new LongVector(ScalarType.BIGINT, numbers.length, numbers, null)));
  }

  /** The column that holds a key, which is added to the columns if it must be computed. */
  private static Expr column(Expr key, Map<Symbol, Expr> columns) {
    if (key instanceof Symbol) {
      return key;
    }
    Symbol computed = new Symbol("key", key.type());
    columns.put(computed, key);
    return computed;
  }
}
