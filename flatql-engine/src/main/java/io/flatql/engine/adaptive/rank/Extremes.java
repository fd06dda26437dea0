package io.flatql.engine.adaptive.rank;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds the best value of an expression in each group, and the rows that have it. */
final class Extremes {
  private Extremes() {}

  /** Each key under a symbol of its own. */
  static Map<Symbol, Expr> named(List<Expr> keys) {
    return Plans.zip(Items.map(keys, (Expr key) -> new Symbol(key.toString(), key.type())), keys);
  }

  /** The greatest value for a descending order, and otherwise the least. */
  static AggregateCall best(SortKey order, Planning planning) {
    return planning
        .functions()
        .aggregate(order.descending() ? BuiltIn.MAX : BuiltIn.MIN, List.of(order.expr()));
  }

  /** The table of a column that its source can sort by, if the plan can run once more cheaply. */
  static Optional<JoinPath> tableOf(SortKey order, PlanNode plan, Planning planning) {
    if (!(order.expr() instanceof Symbol column) || !Plans.isRepeatable(plan)) {
      return Optional.empty();
    }
    Work best = new Work.Groups(Map.of(), Map.of(column.fresh(), best(order, planning)));
    return JoinPath.in(plan).stream()
        .filter(path -> !path.nullable() && path.node().outputs().contains(column))
        .filter(path -> Offers.accepts(path.scan(), Set.of(column), best, planning))
        .findFirst();
  }

  /**
   * Whether the table has so many rows, in so few groups, that some more requests may well save
   * fetching them.
   */
  static Staged<Boolean> mayPay(
      JoinPath table, Collection<Expr> keys, int stages, Planning planning) {
    return mayPay(table, keys, planning.costs().largeRows(), stages, planning);
  }

  /** The same, for requests that are of use only up to this number of groups. */
  static Staged<Boolean> mayPay(
      JoinPath table, Collection<Expr> keys, long mostGroups, int stages, Planning planning) {
    CostModel costs = planning.costs();
    double extra = stages * (costs.roundTrips(1) + costs.requests(1));
    return Estimates.guess(List.of(table.node()), planning)
        .map(rows -> rows.get(0))
        .filter(rows -> costs.isClearlyLower(extra, rows))
        .map(Staged::done)
        .orElseGet(() -> Estimates.rows(table.node(), planning))
        .then(
            rows ->
                costs.isClearlyLower(extra, rows) && rows > costs.largeRows()
                    ? mayHaveFewGroups(table, keys, mostGroups, planning)
                    : Staged.done(costs.isClearlyLower(extra, rows)));
  }

  /** Too many groups would otherwise show only once they had all been fetched. */
  private static Staged<Boolean> mayHaveFewGroups(
      JoinPath table, Collection<Expr> keys, long mostGroups, Planning planning) {
    // A join or a filter above the table may leave fewer groups than it has.
    List<Symbol> columns =
        table.above().stream().allMatch(Project.class::isInstance)
            ? table.node().outputs().stream().filter(keys::contains).toList()
            : List.of();
    return Staged.each(columns, (Symbol key) -> Estimates.distinct(table.scan(), key, planning))
        .map(counts -> counts.stream().allMatch(count -> count <= mostGroups));
  }

  /**
   * A condition that holds for every row whose value is its group's, and for few others.
   *
   * @param groups each has the keys' values and then the value, which is not NULL
   */
  static Expr withValues(List<Expr> keys, Expr value, List<List<Literal>> groups) {
    if (groups.isEmpty()) {
      return Literal.FALSE;
    }
    Expr isAmongValues =
        new InList(
            value, groups.stream().<Expr>map(group -> group.get(keys.size())).distinct().toList());
    // Few rows share an instant, and one list costs the source less than a condition per group.
    if (keys.isEmpty()
        || value.type().isTimestamp()
        || groups.size() > DynamicFilters.MOST_ALTERNATIVES) {
      return isAmongValues;
    }
    return Exprs.and(
        isAmongValues,
        inEachGroup(keys, groups, group -> Comparison.equal(value, group.get(keys.size()))));
  }

  /** A condition that holds for the rows of each group that pass that group's own test. */
  static Expr inEachGroup(
      List<Expr> keys, List<List<Literal>> groups, Function<List<Literal>, Expr> test) {
    List<Expr> alternatives = new ArrayList<>();
    for (List<Literal> group : groups) {
      List<Expr> terms = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        terms.add(
            group.get(i).isNull()
                ? new IsNull(keys.get(i))
                : Comparison.equal(keys.get(i), group.get(i)));
      }
      terms.add(test.apply(group));
      alternatives.add(Exprs.and(terms));
    }
    return Exprs.or(alternatives);
  }

  /** Each key as the table's own column, where an inner join says that the two are equal. */
  static List<Expr> onTable(List<Expr> keys, JoinPath table) {
    Map<Expr, Expr> equal = new HashMap<>();
    for (PlanNode step : table.above()) {
      if (step instanceof LogicalJoin join && join.kind() == JoinKind.INNER) {
        List<Symbol> own = table.node().outputs();
        List<Symbol> others =
            join.outputs().stream().filter(column -> !own.contains(column)).toList();
        JoinKeys.of(join.condition(), others, own)
            .keys()
            .forEach(key -> equal.put(key.left(), key.right()));
      }
    }
    return Items.map(keys, (Expr key) -> equal.getOrDefault(key, key));
  }
}
