package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Values;
import java.util.List;

/**
 * Turns each join whose right side reads its left side's columns into ordinary joins.
 *
 * <p>Filters and projections on top of the right side move into or above the join. What is still
 * correlated is computed once for all outer values by {@link DomainPushdown}, and joined back on
 * those values. Outer joins go first, so inner ones are only ever correlated with their own left.
 */
final class Decorrelate {
  private final Functions functions;

  Decorrelate(Functions functions) {
    this.functions = functions;
  }

  PlanNode apply(PlanNode plan) {
    if (plan instanceof LogicalJoin join && !Plans.freeSymbols(join.right()).isEmpty()) {
      return apply(unnest(join));
    }
    PlanNode done = plan.mapChildren(this::apply);
    if (done instanceof LogicalJoin join
        && join.kind() == JoinKind.SINGLE
        && join.condition().equals(Literal.TRUE)) {
      // As an inner join with one row, the subquery's value can reach the other tables' filters.
      return LogicalJoin.cross(
          join.left(),
          isOneRow(join.right())
              ? join.right()
              : join.with(Values.ONE_ROW, join.right(), Literal.TRUE));
    }
    return done;
  }

  private PlanNode unnest(LogicalJoin join) {
    if (join.kind() == JoinKind.FULL) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED, "A FULL or RIGHT join cannot have a LATERAL side");
    }
    PlanNode right = DomainPushdown.exposeFilter(join.right());
    if (right instanceof Filter filter) {
      return join.with(
          join.left(), filter.input(), Exprs.and(filter.condition(), join.condition()));
    }
    boolean alwaysMatches =
        join.kind().outputsRight() && join.condition().equals(Literal.TRUE) && isOneRow(right);
    if (right instanceof Project project && (alwaysMatches || canMoveAbove(join, project))) {
      LogicalJoin below =
          join.with(
              join.left(), project.input(), Exprs.replace(join.condition(), project.assignments()));
      return join.kind().outputsRight() ? Project.extending(below, project.assignments()) : below;
    }
    Domain domain = new Domain(join.left(), List.copyOf(Plans.freeSymbols(right)));
    DomainPushdown pushdown = new DomainPushdown(domain, functions);
    if (alwaysMatches && right instanceof Aggregate aggregate) {
      return RunningAggregates.join(join.left(), aggregate, functions)
          .orElseGet(
              () -> {
                DecorrelatedRows grouped = pushdown.group(aggregate);
                return EmptyGroups.join(domain.outerRows(), domain.columns(), grouped);
              });
    }
    DecorrelatedRows rows = pushdown.push(right);
    return join.with(
        domain.outerRows(),
        rows.plan(),
        Exprs.and(rows.matching(domain.columns()), join.condition()));
  }

  /** Above an outer join a projection would also compute something for the unmatched rows. */
  private static boolean canMoveAbove(LogicalJoin join, Project project) {
    List<Symbol> inputs = project.input().outputs();
    return join.kind() == JoinKind.INNER
        || !join.kind().outputsRight()
        || project.assignments().values().stream()
            .allMatch(value -> value instanceof Symbol symbol && inputs.contains(symbol));
  }

  private static boolean isOneRow(PlanNode plan) {
    if (plan instanceof Project project) {
      return isOneRow(project.input());
    }
    if (plan instanceof LogicalJoin join) {
      return join.kind() == JoinKind.SINGLE && isOneRow(join.left());
    }
    return plan instanceof Aggregate aggregate && aggregate.keys().isEmpty()
        || plan instanceof Values values && values.rows().size() == 1;
  }
}
