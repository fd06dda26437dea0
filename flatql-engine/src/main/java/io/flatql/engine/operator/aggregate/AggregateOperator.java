package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY: one row of keys and aggregates per group, in no particular order. With no keys there is
 * exactly one row. With no calls it is DISTINCT, and gives each key as soon as it meets it.
 */
public final class AggregateOperator implements Operator {
  private final Operator input;
  private final List<Symbol> layout;

  private final HashAggregation groups;
  private boolean isReading = true;

  public AggregateOperator(
      Operator input,
      Map<Symbol, Expr> keys,
      Map<Symbol, AggregateCall> calls,
      ExecutionContext context) {

    layout = Items.concat(keys.keySet(), calls.keySet());
    List<Expr> columns = new ArrayList<>(keys.values());
    Map<Expr, Integer> known = new HashMap<>();
    IntStream.range(0, columns.size()).forEach(i -> known.putIfAbsent(columns.get(i), i));
    List<HashAggregation.Measure> measures = new ArrayList<>();
    for (AggregateCall call : calls.values()) {
      Aggregation aggregation = AggregateFunctions.aggregation(call);
      int[] positions =
          aggregation.inputs().stream().mapToInt(expr -> include(columns, known, expr)).toArray();
      measures.add(new HashAggregation.Measure(positions, () -> aggregation.accumulator(context)));
    }
    List<Symbol> names = Items.map(columns, column -> new Symbol("input", column.type()));
    this.input =
        new ProjectOperator(input, Plans.zip(names, columns), context.options().batchBytes());
    groups = new HashAggregation(Items.map(columns, Expr::type), keys.size(), measures, context);
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    while (isReading) {
      Batch rows = input.next();
      if (rows == null) {
        isReading = false;
        input.close();
      } else {
        Batch fresh = groups.add(rows);
        if (fresh != null) {
          return fresh;
        }
      }
    }
    return groups.next();
  }

  @Override
  public void close() {
    isReading = false;
    groups.close();
    input.close();
  }

  private static int include(List<Expr> columns, Map<Expr, Integer> known, Expr expr) {
    int position = known.computeIfAbsent(expr, added -> columns.size());
    if (position == columns.size()) {
      columns.add(expr);
    }
    return position;
  }
}
