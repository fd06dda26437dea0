package io.flatql.engine.adaptive.rank;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.Grade;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the first rows of each partition without reading the others. An aggregate gives each
 * partition's best value, another the next best, and so on. The window then runs over just the rows
 * that have those values.
 *
 * <pre>
 * QUALIFY row_number() OVER (PARTITION BY host ORDER BY t DESC) = 1
 * reads only the rows whose t is among the values of: max(t) BY host
 * </pre>
 */
public final class FirstRowsPerKey implements Strategy {
  /** Each rank costs the source one more pass over the rows. */
  private static final long MOST_RANKS = 10;

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Filter filter && filter.input() instanceof Window window)
        || window.partition().containsAll(Items.map(window.order(), SortKey::expr))
        || !window.calls().values().stream().allMatch(call -> isRank(call.function()))) {
      return Decision.pass();
    }
    long ranks =
        Exprs.conjuncts(filter.condition()).stream()
            .mapToLong(test -> lastRank(test, window))
            .min()
            .orElse(Limit.ALL);
    SortKey order =
        window.order().stream()
            .filter(key -> !window.partition().contains(key.expr()))
            .findFirst()
            .orElseThrow();
    JoinPath table = Extremes.tableOf(order, window.input(), planning).orElse(null);
    if (table == null || ranks < 1 || ranks > MOST_RANKS) {
      return Decision.pass();
    }
    Search search = new Search(window, order, table, (int) ranks, planning.rereading(window));
    // The number of partitions is only an estimate, so it gets some slack.
    long mostPartitions =
        ranks == 1 ? planning.costs().largeRows() : 2L * DynamicFilters.MOST_ALTERNATIVES;
    return Extremes.mayPay(table, window.partition(), mostPartitions, (int) ranks + 1, planning)
        .then(
            mayPay ->
                mayPay
                    ? search.next(Literal.TRUE, List.of(), 1)
                    : Staged.done(Optional.<Expr>empty()))
        .then(
            narrowing ->
                narrowing
                    .map(
                        condition ->
                            window.mapChildren(
                                input -> planning.restrict(input, List.of(condition))))
                    .map(
                        narrowed ->
                            Decision.of(
                                search
                                    .planning()
                                    .planWithLater(
                                        new Filter(narrowed, filter.condition()), wanted)))
                    .orElseGet(Decision::pass));
  }

  private static boolean isRank(AggregateCall call) {
    return call.is(BuiltIn.ROW_NUMBER) || call.is(BuiltIn.RANK) || call.is(BuiltIn.DENSE_RANK);
  }

  /** The highest rank that can pass the test. */
  private static long lastRank(Expr test, Window window) {
    if (!(test instanceof Comparison written)) {
      return Limit.ALL;
    }
    Comparison comparison = written.left() instanceof Literal ? written.flipped() : written;
    if (!window.calls().containsKey(comparison.left())
        || !(comparison.right() instanceof Literal literal
            && literal.value() instanceof Long bound)) {
      return Limit.ALL;
    }
    return switch (comparison.operator()) {
      case EQUAL, LESS_OR_EQUAL -> bound;
      case LESS -> bound - 1;
      default -> Limit.ALL;
    };
  }

  private record Search(
      Window window, SortKey order, JoinPath table, int ranks, Planning planning) {
    /**
     * The condition that keeps the first rows of every partition, if one can be found.
     *
     * @param remaining keeps the rows that come after those of the earlier ranks
     * @param found the partitions and values of the earlier ranks
     */
    Staged<Optional<Expr>> next(Expr remaining, List<List<Literal>> found, int rank) {
      Functions functions = planning.functions();
      Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
      calls.put(new Symbol("best", order.expr().type()), Extremes.best(order, planning));
      calls.put(
          new Symbol("values", ScalarType.BIGINT),
          functions.aggregate(BuiltIn.COUNT, List.of(order.expr())));
      calls.put(
          new Symbol("rows", ScalarType.BIGINT), functions.aggregate(BuiltIn.COUNT, List.of()));
      Aggregate best =
          new Aggregate(
              planning.restrict(window.input(), Exprs.conjuncts(remaining)),
              Extremes.named(window.partition()),
              calls);
      return planning
          .fetch(best, Set.copyOf(best.outputs()), "find the best value of each partition")
          .then(
              rows -> {
                long most =
                    ranks == 1 ? planning.costs().largeRows() : DynamicFilters.MOST_ALTERNATIVES;
                return rows.rowCount() > most || rows.contents().isEmpty()
                    ? Staged.done(Optional.empty())
                    : after(rows.contents().get().literals(best.outputs()), found, rank);
              });
    }

    private Staged<Optional<Expr>> after(
        List<List<Literal>> groups, List<List<Literal>> found, int rank) {
      List<Expr> keys = Extremes.onTable(window.partition(), table);
      int value = keys.size();
      List<List<Literal>> withValue =
          groups.stream()
              .filter(group -> !group.get(value).isNull())
              .filter(
                  group ->
                      ranks > 1
                          || !order.nullsFirst()
                          || count(group, value + 1) == count(group, value + 2))
              .toList();
      List<List<Literal>> all = Items.concat(found, withValue);
      Comparison.Operator worse =
          order.descending() ? Comparison.Operator.LESS : Comparison.Operator.GREATER;
      Staged<Optional<Expr>> values;
      if (rank == ranks || withValue.isEmpty()) {
        values = Staged.done(Optional.of(keeping(keys, all)));
      } else {
        Expr remaining =
            Extremes.inEachGroup(
                keys, withValue, group -> new Comparison(worse, order.expr(), group.get(value)));
        // If the source cannot test it, every further rank would read all the rows.
        values =
            Offers.grade(table.scan().scan(), remaining, planning).equals(Grade.EXACT)
                ? next(remaining, all, rank + 1)
                : Staged.done(Optional.empty());
      }
      // Rows without a value rank too: before the others, or where those are too few.
      List<List<Literal>> needingNulls =
          groups.stream()
              .filter(group -> count(group, value + 1) < count(group, value + 2))
              .filter(
                  group ->
                      rank == 1 && (order.nullsFirst() || ranks > 1 || group.get(value).isNull()))
              .toList();
      Expr isNull = new IsNull(order.expr());
      Expr nulls =
          needingNulls.size() > DynamicFilters.MOST_ALTERNATIVES
              ? isNull
              : Extremes.inEachGroup(keys, needingNulls, group -> isNull);
      return values.map(kept -> kept.map(condition -> Exprs.or(List.of(condition, nulls))));
    }

    /** The rows from each partition's best value to its last one found. */
    private Expr keeping(List<Expr> keys, List<List<Literal>> groups) {
      if (ranks == 1) {
        return Extremes.withValues(keys, order.expr(), groups);
      }
      Map<List<Literal>, List<Literal>> last = new LinkedHashMap<>();
      groups.forEach(group -> last.put(group.subList(0, keys.size()), group));
      Comparison.Operator notWorse =
          order.descending()
              ? Comparison.Operator.GREATER_OR_EQUAL
              : Comparison.Operator.LESS_OR_EQUAL;
      return Extremes.inEachGroup(
          keys,
          List.copyOf(last.values()),
          group -> new Comparison(notWorse, order.expr(), group.get(keys.size())));
    }

    private static long count(List<Literal> group, int position) {
      return (Long) Objects.requireNonNull(group.get(position).value());
    }
  }
}
