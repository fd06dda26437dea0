package io.flatql.planner.optimize;

import io.flatql.planner.expression.Exprs;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanMapper;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Sort;
import java.util.function.UnaryOperator;

/**
 * Takes projections out from between a table and the aggregate or limit that could go to it.
 *
 * <pre>
 * Aggregate[y](Project[y = f(x)](t))   becomes   Aggregate[f(x)](t)
 * Limit(Sort[y](Project[y = f(x)](t))) becomes   Project[y = f(x)](Limit(Sort[f(x)](t)))
 * Limit[3](Limit[400](t))              becomes   Limit[3](t)
 * </pre>
 */
public final class MergeProjections {
  private MergeProjections() {}

  public static PlanNode apply(PlanNode plan) {
    return merge(plan.mapChildren(MergeProjections::apply));
  }

  /** The limit below any projection that stands between it and its sort or table. */
  static PlanNode lowerLimit(Limit limit) {
    if (limit.input() instanceof Project project) {
      return project.mapChildren(
          input -> lowerLimit(new Limit(input, limit.count(), limit.offset())));
    }
    if (limit.input() instanceof Limit inner && limit.offset() == 0) {
      return lowerLimit(
          new Limit(inner.input(), Math.min(inner.count(), limit.count()), inner.offset()));
    }
    if (limit.input() instanceof Sort sort
        && sort.input() instanceof Project project
        && canAbsorb(sort, project)) {
      return project.mapChildren(
          input -> lowerLimit(new Limit(absorb(sort, project), limit.count(), limit.offset())));
    }
    return limit;
  }

  /** The sort below the projection that it reads, if that costs little. */
  static PlanNode lowerSort(Sort sort) {
    return sort.input() instanceof Project project && canAbsorb(sort, project)
        ? project.mapChildren(input -> lowerSort((Sort) absorb(sort, project)))
        : sort;
  }

  private static PlanNode merge(PlanNode plan) {
    if (plan instanceof Limit limit) {
      return lowerLimit(limit);
    }
    if (plan instanceof Aggregate aggregate
        && aggregate.input() instanceof Project project
        && canAbsorb(plan, project)) {
      return merge(absorb(plan, project));
    }
    return plan;
  }

  private static boolean canAbsorb(PlanNode plan, Project input) {
    return plan.expressions().stream()
        .allMatch(expr -> Inlining.isCheap(expr, input.assignments()));
  }

  private static PlanNode absorb(PlanNode plan, Project input) {
    return plan.map(
        new PlanMapper(
            child -> input.input(),
            expr -> Exprs.replace(expr, input.assignments()),
            UnaryOperator.identity()));
  }
}
