package io.flatql.engine.adaptive.join;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.StageRows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Joins a stream to fetched inputs, first to those that make it grow the least. */
final class ProbeOrder {
  /** A fetched input of a join, and the step that reads it. */
  record BuildSide(StageRows rows, PhysicalPlan read) {}

  private ProbeOrder() {}

  static PhysicalPlan join(
      PhysicalPlan streamed,
      long streamedRows,
      List<BuildSide> sides,
      List<Expr> conditions,
      Set<Symbol> wanted) {
    List<BuildSide> waiting = new ArrayList<>(sides);
    List<Expr> unapplied = new ArrayList<>(conditions);
    PhysicalPlan joined = streamed;
    List<Symbol> columns = streamed.outputs();
    while (!waiting.isEmpty()) {
      boolean isFirst = waiting.size() == sides.size();
      BuildSide next = waiting.remove(leastGrowing(waiting, columns, unapplied));
      List<Symbol> both = Items.concat(columns, next.read().outputs());
      List<Expr> ready = unapplied.stream().filter(test -> Exprs.readsOnly(test, both)).toList();
      unapplied.removeAll(ready);
      Set<Symbol> kept = Exprs.symbols(unapplied, wanted);
      LogicalJoin join =
          new LogicalJoin(
              JoinKind.INNER, Values.empty(columns), next.rows().node(), Exprs.and(ready));
      boolean buildStreamed = isFirst && streamedRows < next.rows().rowCount();
      joined = new PhysicalPlan.HashJoinExec(join, joined, next.read(), buildStreamed, kept);
      columns = both.stream().filter(kept::contains).toList();
    }
    return joined;
  }

  private static int leastGrowing(
      List<BuildSide> sides, List<Symbol> joined, List<Expr> conditions) {
    if (sides.size() == 1) {
      return 0;
    }
    Expr condition =
        Exprs.and(
            conditions.stream()
                .filter(test -> !Collections.disjoint(Exprs.symbols(test), joined))
                .toList());
    List<Double> growth =
        Items.map(sides, (BuildSide side) -> growth(side.rows(), joined, condition));
    return Collections.min(
        IntStream.range(0, sides.size()).boxed().toList(),
        Comparator.<Integer, Double>comparing(growth::get)
            .thenComparingLong(i -> sides.get(i).rows().rowCount()));
  }

  /** How many rows a joined row becomes: the rows per key, taken from the first batch. */
  private static double growth(StageRows rows, List<Symbol> joined, Expr condition) {
    List<Expr> keys = JoinKeys.of(condition, joined, rows.node().outputs()).right();
    if (keys.isEmpty()) {
      return rows.rowCount() <= 1 ? 1 : (double) rows.rowCount() * Integer.MAX_VALUE;
    }
    double perKey =
        rows.contents().map(held -> rowsPerKey(held.evaluate(keys, 0), keys)).orElse(1.0);
    // Among lookups that add no rows, a filtered one goes first, since it may drop some.
    return rows.selective() ? perKey / 2 : perKey;
  }

  private static double rowsPerKey(Batch sample, List<Expr> keys) {
    GroupTable distinct = GroupTable.of(Items.map(keys, Expr::type));
    distinct.add(sample, new int[sample.rowCount()]);
    return (double) sample.rowCount() / distinct.size();
  }
}
