package io.flatql.planner.optimize;

import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Computes a subquery's aggregates over all earlier, or all later, rows as running totals. Each
 * outer row then takes the total at the nearest row that passes.
 *
 * <pre>
 * count(*) WHERE r.k = l.k AND r.t &lt; l.t    is   sum(n) OVER (PARTITION BY k ORDER BY t)
 *                                           over n = count(*) BY k, t, and an ASOF join
 * count(*) WHERE r.t &lt; l.t AND r.x &lt; l.x    stays: no one order has those rows first
 * </pre>
 */
final class RunningAggregates {
  private static final Set<BuiltIn> FOLDS =
      Set.of(BuiltIn.COUNT, BuiltIn.SUM, BuiltIn.AVG, BuiltIn.MIN, BuiltIn.MAX);

  private RunningAggregates() {}

  /** Each outer row with the results of a keyless aggregate. */
  static Optional<PlanNode> join(PlanNode outer, Aggregate aggregate, Functions functions) {
    List<Symbol> own = aggregate.input().outputs();
    // The totals take in rows that no outer row asks for.
    if (!aggregate.expressions().stream()
        .allMatch(
            input ->
                Exprs.readsOnly(input, own)
                    && Fallibility.cannotFail(input)
                    && !Exprs.isVolatile(input))) {
      return Optional.empty();
    }
    for (BoundedRows bounded : BoundedRows.of(aggregate.input(), outer.outputs())) {
      Optional<List<Expr>> keys = bounded.keys(outer.outputs());
      if (keys.isPresent() && Fallibility.cannotFail(bounded.bound().right())) {
        List<Expr> compared = Items.concat(keys.get(), List.of(bounded.bound().right()));
        return PartialAggregate.of(aggregate, own, compared, false, PartialStep.ANYTHING, functions)
            .flatMap(split -> join(outer, bounded, keys.get(), split));
      }
    }
    return Optional.empty();
  }

  private static Optional<PlanNode> join(
      PlanNode outer, BoundedRows bounded, List<Expr> keys, PartialAggregate split) {
    Project results = split.finish(split.partial(bounded.rows()));
    Aggregate totals = (Aggregate) results.input();
    if (!totals.calls().values().stream().allMatch(RunningAggregates::isFold)) {
      return Optional.empty();
    }
    PlanNode joined =
        EmptyGroups.join(
            outer,
            totals.calls(),
            calls -> {
              Map<Symbol, WindowCall> running = new LinkedHashMap<>();
              calls.forEach(
                  (total, call) -> running.put(total, new WindowCall(call, Frame.DEFAULT, false)));
              Comparison bound = bounded.bound();
              return new AsofJoin(
                  JoinKind.LEFT,
                  outer,
                  new Window(
                      totals.input(),
                      Items.map(keys, split::overPartial),
                      List.of(bounded.passingFirst().map(split::overPartial)),
                      running),
                  new Comparison(bound.operator(), bound.left(), split.overPartial(bound.right())),
                  split.overPartial(bounded.rest()));
            });
    Map<Symbol, Expr> columns = Plans.zip(outer.outputs(), outer.outputs());
    columns.putAll(results.assignments());
    return Optional.of(new Project(joined, columns));
  }

  /** Whether the call is an aggregate that a window computes in one pass. */
  static boolean isFold(AggregateCall call) {
    return FOLDS.contains(call.handle().builtIn()) && call.arguments().size() <= 1;
  }
}
