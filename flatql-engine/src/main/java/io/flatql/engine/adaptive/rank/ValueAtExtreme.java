package io.flatql.engine.adaptive.rank;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Nulls;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Computes {@code arg_max}, {@code arg_min} and {@code first(x ORDER BY t)} from just the rows that
 * have their group's extreme. The stage that finds the extremes also computes the other calls.
 */
public final class ValueAtExtreme implements Strategy {
  /** A call that reads one row of its group: the first in the order, of those that pass. */
  private record Pick(SortKey order, Expr filter, Symbol best, Symbol unordered) {}

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || !TableScanner.anyUsesKeys(node)) {
      return Decision.pass();
    }
    Map<Symbol, AggregateCall> picking = new LinkedHashMap<>();
    Map<Symbol, AggregateCall> others = new LinkedHashMap<>();
    List<Pick> picks = new ArrayList<>();
    for (Map.Entry<Symbol, AggregateCall> call : aggregate.calls().entrySet()) {
      Optional<Pick> pick = pick(call.getValue());
      pick.ifPresent(picks::add);
      (pick.isPresent() ? picking : others).put(call.getKey(), call.getValue());
    }
    List<Optional<JoinPath>> tables =
        Items.map(
            picks, (Pick pick) -> Extremes.tableOf(pick.order(), aggregate.input(), planning));
    if (picks.isEmpty() || tables.stream().distinct().count() > 1 || tables.get(0).isEmpty()) {
      return Decision.pass();
    }
    Functions functions = planning.functions();
    for (Pick pick : picks) {
      others.put(
          pick.best(), Extremes.best(pick.order(), planning).with(false, pick.filter(), List.of()));
      Expr hasNoPlace = Exprs.and(pick.filter(), new IsNull(pick.order().expr()));
      others.put(
          pick.unordered(),
          functions.aggregate(BuiltIn.COUNT, List.of()).with(false, hasNoPlace, List.of()));
    }
    Aggregate extremes = new Aggregate(aggregate.input(), aggregate.keys(), others);
    if (PartialAggregate.of(
            extremes,
            aggregate.input().outputs(),
            List.of(),
            false,
            PartialStep.ANYTHING,
            functions)
        .isEmpty()) {
      return Decision.pass();
    }
    JoinPath table = tables.get(0).get();
    Planning twice = planning.rereading(aggregate);
    return Extremes.mayPay(table, aggregate.keys().values(), 2, planning)
        .then(
            mayPay ->
                !mayPay
                    ? Decision.pass()
                    : Decision.of(
                        twice
                            .fetch(
                                extremes,
                                Set.copyOf(extremes.outputs()),
                                "find the extreme of each group")
                            .then(
                                groups ->
                                    twice.plan(
                                        joined(
                                            groups,
                                            new Aggregate(
                                                aggregate.input(), aggregate.keys(), picking),
                                            picks,
                                            table,
                                            twice),
                                        wanted))));
  }

  private static Optional<Pick> pick(AggregateCall call) {
    List<Expr> arguments = call.arguments();
    if ((call.is(BuiltIn.ARG_MAX) || call.is(BuiltIn.ARG_MIN))
        && arguments.size() == 2
        && !call.distinct()) {
      SortKey order = new SortKey(arguments.get(1), call.is(BuiltIn.ARG_MAX), false);
      return Optional.of(
          pick(
              order,
              Exprs.and(
                  call.filter(), Nulls.notNull(arguments.get(0)), Nulls.notNull(order.expr()))));
    }
    if ((call.is(BuiltIn.FIRST) || call.is(BuiltIn.LAST))
        && !call.order().isEmpty()
        && !call.distinct()) {
      SortKey key = call.order().get(0);
      boolean isLast = call.is(BuiltIn.LAST);
      return Optional.of(
          pick(
              new SortKey(key.expr(), key.descending() != isLast, key.nullsFirst() != isLast),
              call.filter()));
    }
    return Optional.empty();
  }

  private static Pick pick(SortKey order, Expr filter) {
    return new Pick(
        order,
        filter,
        new Symbol("best", order.expr().type()),
        new Symbol("unordered", ScalarType.BIGINT));
  }

  /** The groups, each with its picks, which are computed from the rows that can hold them. */
  private static PlanNode joined(
      StageRows groups, Aggregate picking, List<Pick> picks, JoinPath table, Planning planning) {
    List<Symbol> keys = List.copyOf(picking.keys().keySet());
    List<Expr> keyValues = List.copyOf(picking.keys().values());
    List<Expr> narrowing = new ArrayList<>();
    StageContents held =
        groups
            .contents()
            .filter(rows -> groups.rowCount() <= planning.costs().largeRows())
            .orElse(null);
    if (held != null) {
      narrowing.add(
          Exprs.or(
              Items.map(
                  picks,
                  (Pick pick) ->
                      candidates(pick, keys, Extremes.onTable(keyValues, table), held))));
    }
    Map<Symbol, Expr> ownKeys = Extremes.named(keyValues);
    List<Symbol> matched = List.copyOf(ownKeys.keySet());
    Expr sameGroup =
        Exprs.and(
            IntStream.range(0, keys.size())
                .mapToObj(i -> Comparison.notDistinct(keys.get(i), matched.get(i)))
                .toList());
    // Under a limit of every row, the picks are neither planned by this strategy again nor
    // narrowed.
    PlanNode rows = new Limit(planning.restrict(picking.input(), narrowing), Limit.ALL, 0);
    return new LogicalJoin(
        JoinKind.LEFT, groups.node(), new Aggregate(rows, ownKeys, picking.calls()), sameGroup);
  }

  private static Expr candidates(
      Pick pick, List<Symbol> keys, List<Expr> keyValues, StageContents held) {
    List<List<Literal>> groups =
        held.literals(Items.concat(keys, List.of(pick.best(), pick.unordered())));
    int best = keys.size();
    Expr value = pick.order().expr();
    boolean needsNulls =
        groups.stream()
            .anyMatch(
                group ->
                    !group.get(best + 1).equals(Literal.of(0))
                        && (pick.order().nullsFirst() || group.get(best).isNull()));
    Expr atExtreme =
        Extremes.withValues(
            keyValues, value, groups.stream().filter(group -> !group.get(best).isNull()).toList());
    return needsNulls ? Exprs.or(List.of(atExtreme, new IsNull(value))) : atExtreme;
  }
}
