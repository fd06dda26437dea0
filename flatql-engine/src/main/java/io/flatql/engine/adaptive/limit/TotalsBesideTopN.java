package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.SameStage;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Computes a page and its totals apart, so that each can be pushed.
 *
 * <pre>
 * Limit(Sort(Window[count(*) OVER ()](t)))   becomes   Limit(Sort(t)) beside Aggregate[count(*)](t)
 * </pre>
 */
public final class TotalsBesideTopN implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null
        || !(top.input() instanceof Window window)
        || !window.partition().isEmpty()
        || !window.order().isEmpty()
        || !window.calls().values().stream().allMatch(call -> isTotal(call))
        || !window.input().outputs().containsAll(top.needed(Set.of()))
        || !Plans.isRepeatable(window.input())
        || DrivingTable.candidates(window.input(), top.order(), planning).isEmpty()) {
      return Decision.pass();
    }
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    window.calls().forEach((result, call) -> calls.put(result, call.function()));
    Aggregate totals = new Aggregate(window.input(), Map.of(), calls);
    if (PartialAggregate.of(
            totals,
            window.input().outputs(),
            List.of(),
            false,
            PartialStep.ANYTHING,
            planning.functions())
        .isEmpty()) {
      return Decision.pass();
    }
    Planning twice = planning.rereading(window);
    Limit page = top.over(window.input());
    Staged<PhysicalPlan> rows = twice.plan(page, wanted);
    Staged<PhysicalPlan> sums = twice.plan(totals, wanted);
    // A join that builds its right side gives the left rows in their order.
    return Decision.of(
        SameStage.plans(List.of(page, totals), List.of(rows, sums), twice)
            .map(
                both ->
                    new PhysicalPlan.HashJoinExec(
                        LogicalJoin.cross(page, totals), both.get(0), both.get(1), false, wanted)));
  }

  private static boolean isTotal(WindowCall call) {
    return call.frame().equals(Frame.DEFAULT)
        && Stream.of(BuiltIn.COUNT, BuiltIn.SUM, BuiltIn.AVG, BuiltIn.MIN, BuiltIn.MAX)
            .anyMatch(call.function()::is);
  }
}
