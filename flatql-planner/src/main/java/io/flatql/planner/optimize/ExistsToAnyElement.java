package io.flatql.planner.optimize;

import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test for a match among a row's own list elements into a condition on that row, which a
 * source can apply.
 *
 * <pre>
 * SemiJoin(t, Filter(e.price &lt; 3, Unnest[e of t.offers]))   becomes   Filter(any offer's price &lt; 3, t)
 * </pre>
 */
final class ExistsToAnyElement {
  private ExistsToAnyElement() {}

  static PlanNode apply(PlanNode original) {
    PlanNode plan = original.mapChildren(ExistsToAnyElement::apply);
    if (!(plan instanceof LogicalJoin join) || join.kind().outputsRight()) {
      return plan;
    }
    Expr any =
        Exprs.isVolatile(join.condition()) ? null : anyElement(join.right(), join.condition());
    if (any == null) {
      return plan;
    }
    Expr exists = Comparison.notDistinct(any, Literal.TRUE);
    if (join.mark() != null) {
      return Project.extending(join.left(), Map.of(join.mark(), exists));
    }
    return new Filter(join.left(), join.kind() == JoinKind.SEMI ? any : new Not(exists));
  }

  /**
   * TRUE if one of the rows passes the test. Null unless they are the elements of an outer list.
   */
  private static @Nullable Expr anyElement(PlanNode rows, Expr test) {
    if (rows.expressions().stream().anyMatch(Exprs::isVolatile)) {
      return null;
    }
    if (rows instanceof Filter filter) {
      return anyElement(filter.input(), Exprs.and(filter.condition(), test));
    }
    if (rows instanceof Project project && Inlining.isCheap(test, project.assignments())) {
      return anyElement(project.input(), Exprs.replace(test, project.assignments()));
    }
    if (!(rows instanceof Unnest unnest
        && unnest.input().equals(Values.ONE_ROW)
        && !Exprs.contains(test, part -> part.equals(unnest.ordinal()))
        && unnest.lists().size() == 1)) {
      return null;
    }
    Symbol element = unnest.lists().keySet().iterator().next();
    Expr list = unnest.lists().values().iterator().next();
    // A generated list may be huge, and UNNEST streams it.
    return Exprs.isConstant(list)
            || Exprs.contains(list, part -> part instanceof Call call && call.has(Trait.GENERATOR))
        ? null
        : new AnyElement(list, element, test);
  }
}
