package io.flatql.engine.adaptive;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Shared;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Plans a recursive CTE. Each round asks a large table for that round's keys, until the rounds have
 * cost about what reading the table once would. All other constant parts are computed once.
 */
final class Recursion implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Recursive recursive)) {
      return Decision.pass();
    }
    List<PlanNode> tables = new ArrayList<>();
    collectTables(recursive.step().plan(), tables);
    return Estimates.rows(tables, planning)
        .then(
            rows -> {
              List<PlanNode> askedByKeys = new ArrayList<>();
              long largeRows = 0;
              for (int i = 0; i < tables.size(); i++) {
                if (rows.get(i) > planning.costs().largeRows()) {
                  askedByKeys.add(tables.get(i));
                  largeRows += rows.get(i);
                }
              }
              return plan(recursive, askedByKeys, largeRows / 2.0, planning);
            });
  }

  private static Staged<Decision> plan(
      Recursive recursive, List<PlanNode> askedByKeys, double budget, Planning planning) {
    PlanWithOutputs first = recursive.step().withPlan(share(recursive.step().plan(), askedByKeys));
    PlanWithOutputs later = first.withPlan(share(first.plan(), List.of()));
    Recursive planned =
        new Recursive(
            recursive.outputs(),
            recursive.anchor(),
            first,
            recursive.lastRows(),
            recursive.distinct());
    return Decision.of(
        planning
            .plan(recursive.anchor(), recursive.outputs())
            .map(anchor -> new PhysicalPlan.RecursionExec(anchor, planned, budget, later)));
  }

  private static void collectTables(PlanNode plan, List<PlanNode> tables) {
    if (FilteredScan.of(plan).isPresent()) {
      tables.add(plan);
    } else if (Plans.readsOuterSlot(plan)) {
      plan.children().forEach(child -> collectTables(child, tables));
    }
  }

  /** Makes a definition of each part that is the same in every round, but for the given tables. */
  private static PlanNode share(PlanNode plan, List<PlanNode> except) {
    if (plan instanceof Shared || Plans.readsOuterSlot(plan)) {
      return plan.mapChildren(child -> share(child, except));
    }
    return except.contains(plan)
        ? plan
        : new Shared(
            new Shared.Definition(
                "a part of the recursion", new PlanWithOutputs(plan, plan.outputs())),
            plan.outputs());
  }
}
