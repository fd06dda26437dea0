package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.optimize.MergeProjections;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanMapper;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Union;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Aggregates each branch of a union on its own, where a source may do it, and merges the results.
 */
public final class AggregateThroughUnion implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate && aggregate.input() instanceof Union union)
        || union.children().stream().noneMatch(AggregateThroughUnion::readsDocuments)) {
      return Decision.pass();
    }
    PartialAggregate partial =
        PartialAggregate.of(
                aggregate,
                union.outputs(),
                List.of(),
                false,
                PartialStep.ANYTHING,
                planning.functions())
            .orElse(null);
    if (partial == null) {
      return Decision.decline("it cannot be computed from counts, sums, minima and maxima");
    }
    Aggregate overUnion = partial.partial(union);
    Union partials =
        new Union(
            overUnion.outputs(),
            Items.map(union.branches(), branch -> aggregated(branch, union, overUnion)));
    return Decision.of(FinalStep.plan(partial.finish(partials), planning));
  }

  private static boolean readsDocuments(PlanNode plan) {
    return plan instanceof Scan
        ? TableScanner.anyUsesKeys(plan)
        : !(plan instanceof Aggregate || plan instanceof Limit)
            && plan.children().stream().anyMatch(AggregateThroughUnion::readsDocuments);
  }

  private static PlanWithOutputs aggregated(
      PlanWithOutputs branch, Union union, Aggregate overUnion) {
    Map<Symbol, Expr> columns = union.columnsOf(branch);
    PlanNode own =
        overUnion.map(
            new PlanMapper(
                input -> branch.plan(), expr -> Exprs.replace(expr, columns), Symbol::fresh));
    return new PlanWithOutputs(MergeProjections.apply(own), own.outputs());
  }
}
