package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Values;
import java.util.List;
import java.util.Set;

/** Plans the sorts and limits that no strategy could push. */
public final class SortInEngine implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (node instanceof Sort sort) {
      return Decision.of(sort(sort, Limit.ALL, wanted, planning));
    }
    if (!(node instanceof Limit limit)) {
      return Decision.pass();
    }
    if (limit.count() == 0) {
      return Decision.of(new PhysicalPlan.ValuesExec(Values.empty(limit.outputs())));
    }
    Staged<PhysicalPlan> ordered =
        limit.input() instanceof Sort sort
            ? sort(sort, limit.end(), wanted, planning)
            : planning.plan(limit.input(), wanted);
    return Decision.of(
        ordered.map(rows -> new PhysicalPlan.LimitExec(rows, limit.count(), limit.offset())));
  }

  private static Staged<PhysicalPlan> sort(
      Sort sort, long count, Set<Symbol> wanted, Planning planning) {
    List<Symbol> tieBreakers =
        keepsArrivalOrder(sort, count, planning)
            ? List.of()
            : sort.outputs().stream().filter(wanted::contains).toList();
    String reason =
        count == Limit.ALL
            ? "every row is returned, and sorting costs less here"
            : "it orders joined or computed rows";
    return planning
        .inEngine(new Work.TopRows(sort.order(), count).toString(), reason)
        .planInput(sort, wanted)
        .map(rows -> new PhysicalPlan.SortExec(rows, sort.order(), tieBreakers, count));
  }

  /**
   * Rows in memory always come in one order, and so do those of a sort below. With no limit, a
   * table's rows come much as its source would order their ties under one.
   */
  private static boolean keepsArrivalOrder(Sort sort, long count, Planning planning) {
    if (Plans.findEverywhere(sort, Scan.class).stream().noneMatch(TableScanner::anyUsesKeys)
        || isOrdered(sort.input())) {
      return true;
    }
    return count == Limit.ALL
        && (sort.input() instanceof Union
            || !DrivingTable.candidates(sort.input(), sort.order(), planning).isEmpty());
  }

  private static boolean isOrdered(PlanNode plan) {
    return plan instanceof Sort
        || ((plan instanceof Filter || plan instanceof Project || plan instanceof Limit)
            && isOrdered(plan.children().get(0)));
  }
}
