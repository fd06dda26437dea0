package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.operator.aggregate.fold.Fold;
import io.flatql.engine.operator.aggregate.pick.Picker;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * How one call of an aggregate is computed, over groups and over window frames alike.
 *
 * @param values what the method reads from each row
 * @param required how many of the first values must not be NULL for a row to count
 * @param order the order in which the method must see the rows, if that can matter
 */
public record Aggregation(
    Method method,
    List<Expr> values,
    int required,
    List<SortKey> order,
    boolean distinct,
    Expr filter) {

  /** What is done with the rows. */
  public sealed interface Method {}

  /** They are folded into a state of fixed size. */
  public record Folded(Supplier<Fold> fold) implements Method {}

  /** Some are picked by their rank. */
  public record Picked(Picker picker) implements Method {}

  /** The most frequent value is chosen. */
  public record Mode() implements Method {}

  /** The expressions of the order that are not among the values, after those. */
  public static List<Expr> withKeys(List<Expr> values, List<SortKey> order) {
    List<Expr> columns = new ArrayList<>(values);
    for (SortKey key : order) {
      if (!columns.contains(key.expr())) {
        columns.add(key.expr());
      }
    }
    return columns;
  }

  /** The columns of the rows that count: the values, and what they are ordered by. */
  public List<Expr> columns() {
    return withKeys(values, order);
  }

  public List<SqlType> types() {
    return Items.map(columns(), Expr::type);
  }

  /** What must be computed for every row: the columns, and then the condition if there is one. */
  public List<Expr> inputs() {
    return rowFilter().hasCondition() ? Items.concat(columns(), List.of(filter)) : columns();
  }

  public RowFilter rowFilter() {
    return new RowFilter(required, !filter.equals(Literal.TRUE));
  }

  /** A new accumulator of rows of the {@link #inputs}. */
  public Accumulator accumulator(ExecutionContext context) {
    Accumulator accumulator = ordered(context);
    if (distinct) {
      accumulator = new DistinctAccumulator(accumulator, types(), context);
    }
    return new FilteredAccumulator(accumulator, rowFilter());
  }

  private Accumulator ordered(ExecutionContext context) {
    if (method instanceof Picked picked) {
      return new PickAccumulator(this, picked.picker(), context);
    }
    Accumulator accumulator =
        method instanceof Folded folded
            ? new FoldAccumulator(folded.fold().get())
            : new ModeAccumulator(values.get(0).type(), context);
    return order.isEmpty() ? accumulator : new OrderedAccumulator(accumulator, this, context);
  }
}
