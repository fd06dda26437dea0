package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a page of a table, or of a join, before the joins that only add columns to its rows, and
 * then looks all of those up at once.
 *
 * <pre>
 * Limit(Sort(t LEFT JOIN grouped))   becomes   Limit(Sort(t)) LEFT JOIN grouped
 * </pre>
 */
public final class TopNBeforeLookups implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null || top.limit().count() > planning.costs().pageRows()) {
      return Decision.pass();
    }
    return JoinPath.in(top.input()).stream()
        .findFirst()
        .flatMap(TopNBeforeLookups::belowLookups)
        .filter(path -> path.node().outputs().containsAll(top.needed(Set.of())))
        .map(path -> Decision.of(pageFirst(top, path, wanted, planning)))
        .orElseGet(Decision::pass);
  }

  /** The way as far as it leads only through lookups, if there are any. It may end at a join. */
  private static Optional<JoinPath> belowLookups(JoinPath path) {
    Scan table = path.scan().scan();
    List<PlanNode> lookups =
        path.above().stream()
            .takeWhile(
                step ->
                    step instanceof Project
                        || (step instanceof LogicalJoin join
                            && join.isLookup()
                            && Plans.contains(join.left(), table::equals)))
            .toList();
    if (!TableScanner.anyUsesKeys(table)
        || lookups.stream().noneMatch(LogicalJoin.class::isInstance)) {
      return Optional.empty();
    }
    PlanNode rows = lookups.get(lookups.size() - 1).children().get(0);
    return Optional.of(new JoinPath(rows, path.scan(), lookups, false));
  }

  private static Staged<PhysicalPlan> pageFirst(
      TopN top, JoinPath path, Set<Symbol> wanted, Planning planning) {
    Symbol position = new Symbol("the page's order", ScalarType.BIGINT);
    Limit page = top.over(path.node());
    return planning
        .plan(page, Set.copyOf(path.columnsRead(wanted)))
        .map(rows -> new PhysicalPlan.WindowExec(rows, Window.identifyingRows(page, position)))
        .then(
            rows -> planning.fetch(page, rows, "find the page before looking up its other columns"))
        .then(
            rows ->
                lookUp(
                    path.replacedBy(rows.node(), position),
                    rows,
                    Exprs.symbols(List.of(position), wanted),
                    planning))
        .map(
            rows ->
                new PhysicalPlan.SortExec(
                    rows, List.of(SortKey.ascending(position)), List.of(), Limit.ALL));
  }

  /** Fetches side by side the right sides that the page's own keys narrow, and plans the rest. */
  private static Staged<PhysicalPlan> lookUp(
      PlanNode plan, StageRows page, Set<Symbol> wanted, Planning planning) {
    List<LogicalJoin> joins = new ArrayList<>();
    Set<Symbol> read = new HashSet<>(wanted);
    for (PlanNode step = plan; !step.children().isEmpty(); step = step.children().get(0)) {
      read.addAll(Plans.symbolsRead(step));
      if (step instanceof LogicalJoin join
          && !JoinKeys.of(join.condition(), page.node().outputs(), join.right().outputs())
              .keys()
              .isEmpty()) {
        joins.add(join);
      }
    }
    return Staged.each(
            joins,
            (LogicalJoin join) ->
                planning.fetch(
                    DynamicFilters.narrow(
                        join.right(), page, Exprs.conjuncts(join.condition()), planning),
                    read,
                    ""))
        .then(sides -> planning.plan(withSides(plan, joins, sides), wanted));
  }

  private static PlanNode withSides(PlanNode plan, List<LogicalJoin> joins, List<StageRows> sides) {
    return plan instanceof LogicalJoin join && joins.contains(join)
        ? join.with(
            withSides(join.left(), joins, sides),
            sides.get(joins.indexOf(join)).node(),
            join.condition())
        : plan.mapChildren(child -> withSides(child, joins, sides));
  }
}
