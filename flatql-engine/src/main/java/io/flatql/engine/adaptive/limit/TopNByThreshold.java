package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Sort;
import java.util.List;
import java.util.Set;

/**
 * Serves an order that starts with a column, or a monotone function of one, and goes on with terms
 * that the source cannot sort by. It fetches the first rows by that column alone. No row beyond the
 * last of them can be among the first by the whole order, so the engine sorts only the others.
 */
public final class TopNByThreshold implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).filter(found -> !found.order().isEmpty()).orElse(null);
    FilteredScan scan = top == null ? null : FilteredScan.of(top.input()).orElse(null);
    if (top == null
        || scan == null
        || top.count() > planning.costs().pageRows()
        || !TableScanner.anyUsesKeys(node)
        || !Plans.isRepeatable(top.input())) {
      return Decision.pass();
    }
    SortKey leading = top.order().get(0);
    List<SortKey> byColumn =
        MonotoneChain.of(leading.expr()).map(chain -> chain.orderOfColumn(leading)).stream()
            .toList();
    if (byColumn.isEmpty() || !Offers.sorts(scan, byColumn, planning)) {
      return Decision.pass();
    }
    Planning twice = planning.rereading(top.input());
    Limit first = new Limit(new Sort(top.input(), byColumn), top.count(), 0);
    return Estimates.rows(top.input(), planning)
        .then(
            rows ->
                rows <= planning.costs().pageRows()
                    ? Decision.pass()
                    : Decision.of(
                        twice
                            .fetch(
                                first,
                                Exprs.symbols(leading.expr()),
                                "find how far the first rows reach by " + leading)
                            .then(
                                found ->
                                    twice.planWithLater(
                                        top.over(twice.restrict(top.input(), within(found, top))),
                                        wanted))));
  }

  /** What holds for each row that does not come after all the fetched ones. */
  private static List<Expr> within(StageRows found, TopN top) {
    StageContents rows = found.contents().orElse(null);
    SortKey key = top.order().get(0);
    if (rows == null || found.rowCount() < top.count()) {
      return List.of();
    }
    Expr reached =
        new Comparison(
            key.descending()
                ? Comparison.Operator.GREATER_OR_EQUAL
                : Comparison.Operator.LESS_OR_EQUAL,
            key.expr(),
            rows.extreme(key.expr(), !key.descending()));
    Expr isNull = new IsNull(key.expr());
    if (key.nullsFirst()) {
      return List.of(new Or(List.of(reached, isNull)));
    }
    return rows.extreme(isNull, true).equals(Literal.TRUE) ? List.of() : List.of(reached);
  }
}
