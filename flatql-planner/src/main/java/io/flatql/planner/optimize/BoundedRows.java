package io.flatql.planner.optimize;

import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a subquery that picks them by an inequality with the outer row, and perhaps more.
 *
 * @param rows the rows that meet the subquery's own conditions
 * @param bound the inequality, with the outer row's value on its left
 * @param rest the other conditions that read the outer row
 */
record BoundedRows(PlanNode rows, Comparison bound, Expr rest) {
  /** Each way to see the plan so: one per inequality, or none if it is correlated further down. */
  static List<BoundedRows> of(PlanNode plan, List<Symbol> outer) {
    if (!(DomainPushdown.exposeFilter(plan) instanceof Filter filter)
        || !Plans.freeSymbols(filter.input()).isEmpty()
        || Plans.readsOuterSlot(filter.input())
        || Exprs.isVolatile(filter.condition())) {
      return List.of();
    }
    List<Symbol> own = filter.input().outputs();
    List<Expr> terms = new ArrayList<>(Exprs.conjuncts(filter.condition()));
    List<Expr> ownTerms = terms.stream().filter(term -> Exprs.readsOnly(term, own)).toList();
    terms.removeAll(ownTerms);
    List<BoundedRows> found = new ArrayList<>();
    for (Expr term : terms) {
      Expr rest = Exprs.and(terms.stream().filter(other -> !other.equals(term)).toList());
      JoinKeys.across(term, outer, own)
          .filter(BoundedRows::isInequality)
          .ifPresent(
              bound ->
                  found.add(new BoundedRows(Filter.of(filter.input(), ownTerms), bound, rest)));
    }
    return found;
  }

  /** The order in which the rows that pass the bound come first. */
  SortKey passingFirst() {
    boolean wantsLarger =
        bound.operator() == Comparison.Operator.LESS
            || bound.operator() == Comparison.Operator.LESS_OR_EQUAL;
    return new SortKey(bound.right(), wantsLarger, false);
  }

  /** The order in which the rows that pass come from the outer value on. */
  SortKey nearestFirst() {
    return new SortKey(bound.right(), !passingFirst().descending(), false);
  }

  /** The rows' side of the equalities, if nothing else in {@link #rest} reads the rows. */
  Optional<List<Expr>> keys(List<Symbol> outer) {
    JoinKeys split = JoinKeys.of(rest, outer, rows.outputs());
    return Exprs.readsOnly(Exprs.and(split.residual()), outer)
        ? Optional.of(split.right())
        : Optional.empty();
  }

  private static boolean isInequality(Comparison test) {
    return switch (test.operator()) {
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
      default -> false;
    };
  }
}
