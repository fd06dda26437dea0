package io.flatql.planner.optimize;

import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Sort;
import java.util.List;
import java.util.Optional;

/**
 * Runs a subquery for the latest earlier row, or the first later one, as an ASOF join. Numbering
 * the rows for each outer value would take every such pair.
 *
 * <pre>
 * WHERE r.k = l.k AND r.t &lt; l.t ORDER BY r.t DESC LIMIT 1   becomes   ASOF JOIN ON l.t &gt; r.t
 * WHERE r.k = l.k AND r.t &lt; l.t ORDER BY r.t LIMIT 1        stays: it wants the farthest row
 * </pre>
 */
final class NearestRow {
  private NearestRow() {}

  static Optional<PerValue> of(Limit limit, Domain domain) {
    if (limit.count() != 1
        || limit.offset() != 0
        || !(limit.input() instanceof Sort sort)
        || sort.order().size() != 1
        || !(DomainPushdown.exposeFilter(sort.input()) instanceof Filter filter)
        || !Plans.freeSymbols(filter.input()).isEmpty()
        || Plans.readsOuterSlot(filter.input())) {
      return Optional.empty();
    }
    PerValue values = domain.values();
    List<Expr> terms =
        Exprs.conjuncts(
            Exprs.replace(filter.condition(), Plans.zip(domain.columns(), values.values())));
    for (Expr term : terms) {
      Optional<Comparison> match =
          JoinKeys.across(term, values.values(), filter.input().outputs())
              .filter(inequality -> facesAway(inequality, sort.order().get(0)));
      if (match.isPresent()) {
        Expr rest = Exprs.and(terms.stream().filter(other -> other != term).toList());
        return Optional.of(
            values.withPlan(
                new AsofJoin(JoinKind.INNER, values.plan(), filter.input(), match.get(), rest)));
      }
    }
    return Optional.empty();
  }

  /** Whether the rows that pass are sorted from the outer value on. */
  private static boolean facesAway(Comparison inequality, SortKey key) {
    return inequality.right().equals(key.expr())
        && switch (inequality.operator()) {
          case GREATER, GREATER_OR_EQUAL -> key.descending();
          case LESS, LESS_OR_EQUAL -> !key.descending();
          default -> false;
        };
  }
}
