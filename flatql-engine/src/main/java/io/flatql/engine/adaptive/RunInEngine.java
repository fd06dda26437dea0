package io.flatql.engine.adaptive;

import io.flatql.engine.adaptive.scan.SameStage;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans the nodes that leave no choice: each becomes its own operator, over its planned inputs. */
final class RunInEngine implements Strategy {
  /** A large read is opened while the one before it is read. */
  private static final int LARGE_BRANCHES_AT_ONCE = 2;

  /** A filtered read is often one search, but a node must have room for all if they are not. */
  private static final int FILTERED_BRANCHES_AT_ONCE = 5;

  private static final int SMALL_BRANCHES_AT_ONCE = 16;

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    return Decision.of(operator(node, wanted, planning));
  }

  private static Staged<PhysicalPlan> operator(
      PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (node instanceof Project project) {
      Map<Symbol, Expr> assignments = new LinkedHashMap<>(project.assignments());
      assignments.keySet().retainAll(wanted);
      return planning
          .plan(project.input(), Exprs.symbols(assignments.values()))
          .map(input -> new PhysicalPlan.ProjectExec(input, assignments));
    } else if (node instanceof Filter filter) {
      return planning
          .inEngine(filter.condition().toString(), "it tests joined or computed rows")
          .planInput(filter, wanted)
          .map(input -> new PhysicalPlan.FilterExec(input, filter.condition()));
    } else if (node instanceof Aggregate aggregate) {
      return planning
          .inEngine(
              new Work.Groups(aggregate.keys(), aggregate.calls()).toString(),
              "it aggregates joined or computed rows")
          .planInput(aggregate, Set.of())
          .map(input -> new PhysicalPlan.AggregateExec(input, aggregate.keys(), aggregate.calls()));
    } else if (node instanceof Window window) {
      return (window.onlyIdentifiesRows()
              ? planning
              : planning.inEngine(
                  Items.join(window.calls().values(), ", "), "a window needs all of its rows"))
          .planInput(window, wanted)
          .map(input -> new PhysicalPlan.WindowExec(input, window));
    } else if (node instanceof Unnest unnest) {
      return planning
          .planInput(unnest, wanted)
          .map(input -> new PhysicalPlan.UnnestExec(input, unnest, wanted));
    } else if (node instanceof Union union) {
      return SameStage.plans(
              union.children(),
              Items.map(
                  union.branches(),
                  (PlanWithOutputs branch) -> planning.plan(branch, union.outputs())),
              planning)
          .map(branches -> union(union.outputs(), branches));
    } else if (node instanceof Values values) {
      return Staged.done(new PhysicalPlan.ValuesExec(values));
    }
    return planning.fetch(node, wanted, "").map(rows -> Planning.readFetched(node, rows));
  }

  private static PhysicalPlan union(List<Symbol> outputs, List<PhysicalPlan> branches) {
    int atOnce = branches.stream().mapToInt(RunInEngine::branchesAtOnce).min().orElseThrow();
    return new PhysicalPlan.UnionExec(outputs, branches, atOnce);
  }

  private static int branchesAtOnce(PhysicalPlan plan) {
    if (plan instanceof PhysicalPlan.RemoteRead read && read.readsAllRows()) {
      return read.scan().conditions().isEmpty()
          ? LARGE_BRANCHES_AT_ONCE
          : FILTERED_BRANCHES_AT_ONCE;
    }
    return plan.inputs().stream()
        .mapToInt(RunInEngine::branchesAtOnce)
        .min()
        .orElse(SMALL_BRANCHES_AT_ONCE);
  }
}
