package io.flatql.engine.adaptive.strategy;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.InputRole;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The way down to a table through nodes that treat each of its rows on its own, so that the plan
 * over some of its rows gives just the results of those rows.
 *
 * @param node where the way ends: the filtered scan as it stands in the plan, or a node above it
 * @param above the nodes on the way, from the top
 * @param nullable whether a join on the way may put NULLs in place of the table's row
 */
public record JoinPath(PlanNode node, FilteredScan scan, List<PlanNode> above, boolean nullable) {
  public static List<JoinPath> in(PlanNode plan) {
    List<JoinPath> paths = new ArrayList<>();
    collect(plan, List.of(), false, paths);
    return paths;
  }

  /**
   * The same, or the ways through the first aggregate under projections and filters. Some of a
   * table's rows then give just the results of their groups, provided that they make whole groups.
   */
  public static List<JoinPath> throughGroups(PlanNode plan) {
    List<PlanNode> way = new ArrayList<>(List.of(plan));
    PlanNode step = plan;
    while (step instanceof Project || step instanceof Filter) {
      step = step.children().get(0);
      way.add(step);
    }
    if (!(step instanceof Aggregate aggregate)) {
      return in(plan);
    }
    List<JoinPath> paths = new ArrayList<>();
    collect(aggregate.input(), way, false, paths);
    return paths;
  }

  /** Whether the way leads through an aggregate. */
  public boolean isGrouped() {
    return above.stream().anyMatch(Aggregate.class::isInstance);
  }

  /** The columns of the table that the nodes on the way, or the given expressions, read. */
  public List<Symbol> columnsRead(Collection<? extends Expr> others) {
    Set<Symbol> read = Exprs.symbols(others);
    above.forEach(step -> read.addAll(Plans.symbolsRead(step)));
    return node.outputs().stream().filter(read::contains).toList();
  }

  /** The plan with something else in the table's place. */
  public PlanNode replacedBy(PlanNode replacement) {
    return rebuilt(replacement, UnaryOperator.identity());
  }

  /** The same, where the replacement has one more column, which is carried to the top. */
  public PlanNode replacedBy(PlanNode replacement, Symbol added) {
    return replacedBy(replacement, List.of(added));
  }

  /** The same, for several columns. */
  public PlanNode replacedBy(PlanNode replacement, List<Symbol> added) {
    return rebuilt(
        replacement,
        step -> {
          if (!(step instanceof Project project)) {
            return step;
          }
          Map<Symbol, Expr> assignments = new LinkedHashMap<>(project.assignments());
          assignments.putAll(Plans.zip(added, added));
          return new Project(project.input(), assignments);
        });
  }

  /** The same, with the expressions of the nodes on the way rewritten to read the replacement. */
  public PlanNode replacedBy(PlanNode replacement, UnaryOperator<Expr> rewrite) {
    return rebuilt(replacement, step -> step.mapExpressions(rewrite));
  }

  private PlanNode rebuilt(PlanNode replacement, UnaryOperator<PlanNode> change) {
    PlanNode old = node;
    PlanNode rebuilt = replacement;
    for (int i = above.size() - 1; i >= 0; i--) {
      rebuilt = change.apply(Plans.replace(above.get(i), old, rebuilt));
      old = above.get(i);
    }
    return rebuilt;
  }

  private static void collect(
      PlanNode plan, List<PlanNode> above, boolean nullable, List<JoinPath> paths) {
    Optional<FilteredScan> scan = FilteredScan.of(plan);
    if (scan.isPresent()) {
      paths.add(new JoinPath(plan, scan.get(), above, nullable));
      return;
    }
    List<PlanNode> way = Items.concat(above, List.of(plan));
    for (int child = 0; child < plan.children().size(); child++) {
      InputRole role = InputRole.of(plan, child);
      if (role != InputRole.WHOLE) {
        collect(plan.children().get(child), way, nullable || role == InputRole.NULL_PADDED, paths);
      }
    }
  }
}
