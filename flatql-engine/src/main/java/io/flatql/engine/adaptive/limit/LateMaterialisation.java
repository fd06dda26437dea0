package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Window;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where the order needs far fewer columns than the result, finds the first rows from those columns
 * alone, and then fetches the others only for rows that have the same values in them.
 */
public final class LateMaterialisation implements Strategy {
  /** How many times the columns of the order make a result wide. */
  private static final long WIDE = 3;

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null) {
      return Decision.pass();
    }
    PlanNode input = top.input();
    Set<Symbol> ordering = top.needed(Set.of());
    if (ordering.isEmpty()
        || top.count() > planning.costs().pageRows()
        || top.needed(wanted).size() < WIDE * ordering.size()
        || !TableScanner.anyUsesKeys(input)
        || !Plans.isRepeatable(node.children().get(0))
        || Plans.contains(input, below -> below instanceof Aggregate || below instanceof Window)) {
      return Decision.pass();
    }
    return Estimates.rows(input, planning)
        .then(
            rows ->
                rows > planning.costs().largeRows()
                    ? Decision.of(orderFirst(top, wanted, planning.rereading(input)))
                    : Decision.pass());
  }

  private static Staged<PhysicalPlan> orderFirst(TopN top, Set<Symbol> wanted, Planning planning) {
    Limit first = new Limit(new Sort(top.input(), top.order()), top.count(), 0);
    return planning
        .planWithLater(first, top.needed(Set.of()))
        .then(
            plan ->
                planning.fetch(
                    first, plan, "find the first rows before fetching their other columns"))
        .then(
            rows ->
                planning.planWithLater(
                    top.over(withValuesOf(rows, top.input(), planning)), wanted));
  }

  /** The plan, less rows that differ from every fetched row in one of the fetched columns. */
  static PlanNode withValuesOf(StageRows rows, PlanNode plan, Planning planning) {
    List<Symbol> columns = rows.node().outputs();
    StageRows found = rows.as(Items.map(columns, Symbol::fresh));
    List<Expr> sameValues =
        IntStream.range(0, columns.size())
            .<Expr>mapToObj(
                i -> Comparison.notDistinct(found.node().outputs().get(i), columns.get(i)))
            .toList();
    return DynamicFilters.narrow(plan, found, sameValues, planning);
  }
}
