package io.flatql.engine.adaptive.rank;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.operator.aggregate.AggregateFunctions;
import io.flatql.engine.operator.aggregate.pick.QuantilePicker;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Values;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes medians and percentiles exactly from counts. Histograms narrow the range that holds each
 * wanted rank, until the values in those ranges are few enough to fetch.
 */
public final class ExactQuantiles implements Strategy {
  /** The most ranks that are looked for in one statement. */
  private static final int MOST_RANKS = 8 * DynamicFilters.MOST_ALTERNATIVES;

  /** About how many buckets it takes to find a rank, over all rounds. */
  private static final int BUCKETS_PER_RANK = 64;

  private static final int EXPECTED_ROUNDS = 4;

  /** A quantile of a column, or of a function that keeps the column's order. */
  private record Quantile(
      AggregateCall call, Symbol column, QuantilePicker picker, List<Symbol> range) {}

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || FilteredScan.of(aggregate.input()).isEmpty()) {
      return Decision.pass();
    }
    Map<Symbol, Quantile> quantiles = new LinkedHashMap<>();
    Map<Symbol, AggregateCall> others = new LinkedHashMap<>();
    aggregate
        .calls()
        .forEach(
            (result, call) ->
                quantile(call)
                    .ifPresentOrElse(
                        found -> quantiles.put(result, found), () -> others.put(result, call)));
    if (quantiles.isEmpty()) {
      return Decision.pass();
    }
    JoinPath table = JoinPath.in(aggregate.input()).get(0);
    List<Expr> keys = List.copyOf(aggregate.keys().values());
    for (Quantile quantile : quantiles.values()) {
      List<AggregateCall> calls = RankSearch.rangeCalls(quantile.column(), planning);
      for (int i = 0; i < calls.size(); i++) {
        others.put(
            quantile.range().get(i), calls.get(i).with(false, quantile.call().filter(), List.of()));
      }
      if (!search(quantile, table.scan(), keys, planning).isPossible()) {
        return Decision.decline(
            "the cluster cannot count " + quantile.column() + " by ranges in these groups");
      }
    }
    Aggregate ranges = new Aggregate(aggregate.input(), aggregate.keys(), others);
    if (PartialAggregate.of(
            ranges,
            table.node().outputs(),
            List.of(),
            false,
            PartialStep.ANYTHING,
            planning.functions())
        .isEmpty()) {
      return Decision.pass();
    }
    Planning twice = planning.rereading(aggregate);
    return Extremes.mayPay(table, aggregate.keys().values(), EXPECTED_ROUNDS, planning)
        .then(
            mayPay ->
                mayPay
                    ? twice
                        .fetch(
                            ranges,
                            Set.copyOf(ranges.outputs()),
                            "find the range of each group's values")
                        .then(groups -> compute(groups, aggregate, quantiles, table.scan(), twice))
                    : Decision.decline(
                        "the rows are so few, or their groups so many, that fetching them costs less"));
  }

  private static Optional<Quantile> quantile(AggregateCall call) {
    Symbol column = call.arguments().isEmpty() ? null : orderedColumn(call.arguments().get(0));
    if (column == null || call.distinct()) {
      return Optional.empty();
    }
    List<Symbol> range =
        List.of(
            new Symbol("values", ScalarType.BIGINT),
            new Symbol("least", column.type()),
            new Symbol("greatest", column.type()));
    return AggregateFunctions.ascendingQuantiles(call)
        .map(picker -> new Quantile(call, column, picker, range));
  }

  private static @Nullable Symbol orderedColumn(Expr value) {
    if (value instanceof Symbol column) {
      return column.type().isNumeric() ? column : null;
    }
    List<Expr> variable =
        value.children().stream().filter(child -> !Exprs.isConstant(child)).toList();
    boolean keepsOrder =
        variable.size() == 1
            && ((value instanceof Cast cast && Fallibility.isWidening(cast))
                || (value instanceof Call call
                    && call.monotonicity(call.arguments().indexOf(variable.get(0)))
                        == Monotonicity.INCREASING));
    return keepsOrder ? orderedColumn(variable.get(0)) : null;
  }

  private static RankSearch search(
      Quantile quantile, FilteredScan scan, List<Expr> keys, Planning planning) {
    List<Expr> conditions =
        Items.concat(scan.conditions(), Exprs.conjuncts(quantile.call().filter()));
    return new RankSearch(
        new FilteredScan(scan.scan(), conditions), keys, quantile.column(), planning);
  }

  private static Staged<Decision> compute(
      StageRows groups,
      Aggregate aggregate,
      Map<Symbol, Quantile> quantiles,
      FilteredScan scan,
      Planning planning) {
    List<Symbol> columns = groups.node().outputs();
    if (groups.contents().isEmpty()) {
      Map<Symbol, Expr> unknown = new LinkedHashMap<>();
      quantiles.keySet().forEach(result -> unknown.put(result, Literal.nullOf(result.type())));
      return Decision.of(
          planning.plan(
              Project.extending(groups.node(), unknown), Set.copyOf(aggregate.outputs())));
    }
    if (groups.rowCount() * quantiles.size() > MOST_RANKS) {
      return Decision.decline("the groups are too many to search one by one");
    }
    StageContents held = groups.contents().get();
    List<Symbol> keys = List.copyOf(aggregate.keys().keySet());
    double values =
        quantiles.values().stream()
            .flatMap(quantile -> held.literals(quantile.range()).stream())
            .mapToDouble(range -> RankSearch.count(range.get(0)))
            .sum();
    double buckets =
        (double) groups.rowCount()
            * quantiles.size()
            * Math.min(BUCKETS_PER_RANK, planning.costs().pageRows());
    if (!planning
        .costs()
        .isClearlyLower(planning.costs().groups(buckets), values / quantiles.size())) {
      return Decision.decline("the groups are so small that fetching their rows costs less");
    }
    List<Expr> keyValues = List.copyOf(aggregate.keys().values());
    return Staged.each(
            quantiles.values(),
            (Quantile quantile) ->
                results(
                    quantile,
                    held.literals(Items.concat(keys, quantile.range())),
                    search(quantile, scan, keyValues, planning),
                    planning))
        .then(
            results -> {
              if (results.stream().anyMatch(Optional::isEmpty)) {
                return Decision.decline("the cluster cannot tell the groups apart in a filter");
              }
              List<List<Literal>> known = held.literals(columns);
              List<List<Expr>> rows =
                  IntStream.range(0, known.size())
                      .mapToObj(
                          row ->
                              Items.<Expr>concat(
                                  known.get(row),
                                  Items.map(results, result -> result.orElseThrow().get(row))))
                      .toList();
              return Decision.of(
                  new PhysicalPlan.ValuesExec(
                      new Values(Items.concat(columns, quantiles.keySet()), rows)));
            });
  }

  /**
   * The quantile of each group.
   *
   * @param groups each has its keys, and then its number of values, the least and the greatest
   */
  private static Staged<Optional<List<Literal>>> results(
      Quantile quantile, List<List<Literal>> groups, RankSearch search, Planning planning) {
    long[] sizes =
        groups.stream().mapToLong(group -> RankSearch.count(group.get(group.size() - 3))).toArray();
    List<RankSearch.Target> targets = new ArrayList<>();
    for (int i = 0; i < sizes.length; i++) {
      for (long rank : quantile.picker().ranks(sizes[i])) {
        targets.add(RankSearch.Target.of(groups.get(i), rank));
      }
    }
    Expr argument = quantile.call().arguments().get(0);
    return search
        .values(targets)
        .map(
            found ->
                found.map(
                    values -> {
                      VectorBuilder picked = VectorBuilder.of(argument.type(), values.size());
                      for (Literal value : values) {
                        picked.appendValue(
                            planning
                                .functions()
                                .evaluate(Exprs.replace(argument, Map.of(quantile.column(), value)))
                                .value());
                      }
                      Vector results = quantile.picker().finish(picked.build(), sizes);
                      return IntStream.range(0, sizes.length)
                          .mapToObj(i -> new Literal(results.get(i), results.type()))
                          .toList();
                    }));
  }
}
