package io.flatql.engine.stage;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.UnnestOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Rows that a stage has fetched, and what a strategy can compute from them without a request. */
public record StageContents(BatchStore store, List<Symbol> layout, ExecutionContext context) {
  StageContents as(List<Symbol> outputs) {
    return new StageContents(store, outputs, context);
  }

  /** The expressions' values in one batch of the rows. */
  public Batch evaluate(List<? extends Expr> exprs, int batch) {
    return Projection.compile(List.copyOf(exprs), layout).evaluate(store.batch(batch));
  }

  /** The expressions' values in each row, as constants. It is meant for few rows. */
  public List<List<Literal>> literals(List<? extends Expr> exprs) {
    List<List<Literal>> rows = new ArrayList<>();
    for (int i = 0; i < store.batchCount(); i++) {
      Batch batch = evaluate(exprs, i);
      IntStream.range(0, batch.rowCount())
          .mapToObj(
              row ->
                  Items.map(
                      batch.columns(),
                      (Vector column) -> new Literal(column.get(row), column.type())))
          .forEach(rows::add);
    }
    return rows;
  }

  /** The greatest or least value of an expression; NULL if it has none. */
  public Literal extreme(Expr value, boolean greatest) {
    int direction = greatest ? 1 : -1;
    Vector holder = Vector.constant(value.type(), null, 1);
    int best = 0;
    for (int i = 0; i < store.batchCount(); i++) {
      Vector values = evaluate(List.of(value), i).column(0);
      for (int row = 0; row < values.length(); row++) {
        if (!values.isNull(row)
            && (holder.isNull(best) || direction * values.compareValues(row, holder, best) > 0)) {
          holder = values;
          best = row;
        }
      }
    }
    return new Literal(holder.get(best), value.type());
  }

  /** The distinct values of a key, unless the memory budget has no room for them. */
  public Optional<Vector> distinct(Expr key) {
    return distinct(store.read(layout), key);
  }

  /** The same, for a key that is computed from each element of a list. */
  public Optional<Vector> distinct(Expr key, Symbol element, Expr list) {
    Unnest elements = new Unnest(Values.empty(layout), Map.of(element, list), null);
    return distinct(
        new UnnestOperator(store.read(layout), elements, Set.of(element), context), key);
  }

  private Optional<Vector> distinct(Operator input, Expr key) {
    Projection projection = Projection.compile(List.of(key), input.layout());
    GroupTable table = GroupTable.of(List.of(key.type()));
    Reservation memory = context.reserve("join keys");
    try (input) {
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        context.cancellation().check();
        Batch keys = projection.evaluate(batch);
        if (!memory.tryResize(table.byteSizeWith(keys))) {
          memory.close();
          return Optional.empty();
        }
        table.add(keys, new int[keys.rowCount()]);
      }
    }
    Vector keys = table.keys(0, table.size()).column(0);
    memory.shrink(Math.max(0, memory.size() - keys.byteSize()));
    return Optional.of(keys);
  }
}
