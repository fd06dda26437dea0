package io.flatql.engine.adaptive.statement;

import io.flatql.engine.adaptive.limit.TopN;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import java.util.Optional;
import java.util.Set;

/**
 * Runs the subqueries in the conditions of a {@code knn} first, and writes their values into those
 * conditions. Join keys would not do: a source may ignore them, and so look among the wrong rows.
 */
public final class NearestNeighbours implements Strategy {
  private static final int MOST_VALUES = 250_000;
  private static final String COMPUTED = "one of them tests rows that the engine computes";

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null || FilteredScan.of(top.input()).isPresent() || !searches(top.input())) {
      return Decision.pass();
    }
    LogicalJoin join = innermostJoin(top.input()).orElseThrow(() -> refusal(COMPUTED));
    InlineSubqueries.Candidate candidate =
        InlineSubqueries.candidate(join, planning)
            .filter(found -> searches(found.rows()))
            .orElseThrow(
                () ->
                    refusal(
                        "only a subquery of one value, or one that is matched on one column, can be sent"));
    PlanNode subquery = candidate.subquery();
    return Decision.of(
        planning
            .planWhole(subquery, Set.copyOf(subquery.outputs()))
            .then(plan -> planning.fetch(subquery, plan, "find the rows among which knn looks"))
            .then(rows -> withValues(top, candidate, rows, wanted, planning)));
  }

  private static Staged<PhysicalPlan> withValues(
      TopN top,
      InlineSubqueries.Candidate candidate,
      StageRows rows,
      Set<Symbol> wanted,
      Planning planning) {
    if (rows.contents().isEmpty()) {
      // An explain has no values to write, and shows the search without these conditions.
      PlanNode table =
          Plans.find(top.input(), Scan.class).stream()
              .filter(NearestNeighbours::searches)
              .map(scan -> FilteredScan.nodeIn(top.input(), scan))
              .findFirst()
              .orElseThrow(() -> refusal(COMPUTED));
      return planning.plan(top.over(table), wanted);
    }
    if (rows.rowCount() > MOST_VALUES) {
      throw refusal("a subquery gives more than " + MOST_VALUES + " values");
    }
    PlanNode known =
        InlineSubqueries.withValues(candidate, candidate.rows(), rows, rows.contents().get());
    return planning.plan(
        planning.optimize(top.over(Plans.replace(top.input(), candidate.join(), known)), wanted),
        wanted);
  }

  /** Whether the plan has a {@code knn} that no limit of its own stands over. */
  private static boolean searches(PlanNode plan) {
    if (plan instanceof Shared shared) {
      PlanNode rows = shared.definition().relation().plan();
      return Plans.findEverywhere(rows, Scan.class).stream().anyMatch(NearestNeighbours::searches)
          && searches(rows);
    }
    return plan instanceof Scan scan
        ? scan.columns().values().stream().anyMatch(TableScanner.table(scan)::findsNeighbours)
        : !(plan instanceof Limit)
            && plan.children().stream().anyMatch(NearestNeighbours::searches);
  }

  private static Optional<LogicalJoin> innermostJoin(PlanNode plan) {
    return plan.children().stream()
        .filter(NearestNeighbours::searches)
        .findFirst()
        .flatMap(NearestNeighbours::innermostJoin)
        .or(() -> plan instanceof LogicalJoin join ? Optional.of(join) : Optional.empty());
  }

  private static QueryException refusal(String reason) {
    return new QueryException(
        ErrorCode.UNSUPPORTED,
        "knn needs the cluster to apply the table's other conditions, but %s. To test the neighbours afterwards, put knn in a subquery and the condition outside it"
            .formatted(reason));
  }
}
