package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import java.util.Optional;
import java.util.Set;

/** Fetches an input that is probably small, where counting it first would cost as much. */
public final class SmallFetch {
  private SmallFetch() {}

  /** Whether {@link #attempt} is worth trying on an input that is guessed to have these rows. */
  public static boolean suits(PlanNode input, long guess, Planning planning) {
    return guess <= planning.costs().smallRows()
        && (isCertainlySmall(input, planning)
            || (planning.pushdown()
                && FilteredScan.of(input).isPresent()
                && TableScanner.anyUsesKeys(input)));
  }

  public static boolean isCertainlySmall(PlanNode input, Planning planning) {
    return Estimates.atMost(input, planning) <= planning.costs().smallRows();
  }

  /** All rows of the input, or nothing if it turns out not to be small. */
  public static Staged<Optional<StageRows>> attempt(
      PlanNode input, Set<Symbol> wanted, String purpose, Planning planning) {
    FilteredScan scan = FilteredScan.of(input).orElse(null);
    if (scan == null || planning.facts().find(new Question.RowCount(scan)).isPresent()) {
      return planning.fetch(input, wanted, purpose).map(Optional::of);
    }
    long tooMany = planning.costs().smallRows() + 1;
    return Offers.offer(scan, wanted, new Work.AnyRows(tooMany), planning)
        .map(read -> ((Decision.Planned) read).plan())
        .then(read -> planning.fetch(input, new PhysicalPlan.LimitExec(read, tooMany, 0), purpose))
        .map(
            rows -> {
              if (rows.rowCount() < tooMany) {
                return Optional.of(rows);
              }
              rows.discard();
              return Optional.empty();
            });
  }
}
