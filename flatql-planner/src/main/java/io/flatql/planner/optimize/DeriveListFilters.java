package io.flatql.planner.optimize;

import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Unnest;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Narrows a table by what is asked of the elements of its list.
 *
 * <pre>
 * Filter(e = 1, Unnest[e of tags](t))   adds   Filter(any element of tags = 1, t)
 * </pre>
 *
 * With several lists nothing follows, since the shorter ones are padded with NULL.
 */
final class DeriveListFilters {
  private DeriveListFilters() {}

  static PlanNode apply(PlanNode original, PushDownFilters filters) {
    PlanNode plan = original.mapChildren(child -> apply(child, filters));
    if (!(plan instanceof Filter filter
        && filter.input() instanceof Unnest unnest
        && unnest.lists().size() == 1
        && unnest.lists().values().iterator().next() instanceof Symbol list)) {
      return plan;
    }
    Symbol element = unnest.lists().keySet().iterator().next();
    List<Expr> tests =
        Exprs.conjuncts(filter.condition()).stream()
            .filter(term -> Exprs.readsOnly(term, Set.of(element)))
            .toList();
    if (tests.isEmpty()) {
      return plan;
    }
    Symbol any = element.fresh();
    Expr derived = new AnyElement(list, any, Exprs.replace(Exprs.and(tests), Map.of(element, any)));
    return new Filter(
        unnest.mapChildren(input -> filters.push(input, List.of(derived))), filter.condition());
  }
}
