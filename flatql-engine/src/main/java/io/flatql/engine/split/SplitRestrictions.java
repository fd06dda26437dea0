package io.flatql.engine.split;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.InputRole;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds what keeps a plan from being cut by the rows of one scan. It can be cut if every node above
 * the scan treats each row on its own, or gathers only rows that lie in the same interval. All
 * other scans are read in full by every split, even those of the same table.
 */
final class SplitRestrictions {
  private final @Nullable TimeGrid grid;

  /** The columns, so far up the plan, in which rows of different splits never agree. */
  private final Set<Symbol> witnesses = new HashSet<>();

  private record Step(PlanNode node, int child) {}

  private SplitRestrictions(@Nullable TimeGrid grid) {
    this.grid = grid;
  }

  /** Why the scan's rows cannot be dealt out at will. */
  static Optional<String> toParts(PlanNode plan, Scan scan) {
    return new SplitRestrictions(null).find(plan, scan);
  }

  /** Why the scan's rows cannot be dealt out by the interval that a time lies in. */
  static Optional<String> toIntervals(PlanNode plan, Scan scan, Symbol time, TimeGrid grid) {
    SplitRestrictions obstacles = new SplitRestrictions(grid);
    obstacles.witnesses.add(time);
    return obstacles.find(plan, scan);
  }

  private Optional<String> find(PlanNode plan, Scan scan) {
    List<Step> upwards = new ArrayList<>();
    if (!descend(plan, scan, upwards)) {
      return Optional.of(
          "its rows are used more than once, by a CTE, a correlated subquery or grouping sets");
    }
    for (Step step : upwards) {
      if (!passes(step)) {
        return Optional.of(describe(step.node()));
      }
    }
    return TieBreakers.canBeSettled(plan)
        ? Optional.empty()
        : Optional.of(
            "a LIMIT elsewhere in the statement could keep other rows in each split."
                + " Give it an ORDER BY, outside any CTE that is used twice");
  }

  private static boolean descend(PlanNode node, Scan scan, List<Step> upwards) {
    for (int child = 0; child < node.children().size(); child++) {
      if (descend(node.children().get(child), scan, upwards)) {
        upwards.add(new Step(node, child));
        return true;
      }
    }
    return node.equals(scan);
  }

  private boolean passes(Step step) {
    if (step.node() instanceof Aggregate aggregate) {
      return follow(aggregate.keys());
    }
    if (step.node() instanceof Window window && window.onlyIdentifiesRows()) {
      witnesses.addAll(window.calls().keySet());
      return true;
    }
    if (step.node() instanceof Window window) {
      return window.partition().stream().anyMatch(this::tellsSplit);
    }
    if (step.node() instanceof Project project) {
      follow(project.assignments());
    }
    return InputRole.of(step.node(), step.child()) == InputRole.ROW_BY_ROW;
  }

  /** Adds the defined columns that tell the split, and says whether there are any. */
  private boolean follow(Map<Symbol, Expr> definitions) {
    List<Symbol> telling =
        definitions.entrySet().stream()
            .filter(definition -> tellsSplit(definition.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    witnesses.addAll(telling);
    return !telling.isEmpty();
  }

  private boolean tellsSplit(Expr value) {
    return grid == null ? witnesses.contains(value) : grid.keepsInterval(value, witnesses);
  }

  private String describe(PlanNode node) {
    if (node instanceof Aggregate aggregate) {
      return crossing(
          aggregate.keys().isEmpty()
              ? "an aggregate without GROUP BY"
              : "a group by " + Items.join(aggregate.keys().values(), ", "));
    } else if (node instanceof Window window) {
      return crossing("the window of " + Items.join(window.calls().values(), ", "));
    } else if (node instanceof Sort) {
      return "ORDER BY sorts the rows of all splits together. Sort after reading them";
    } else if (node instanceof Limit) {
      return "LIMIT and OFFSET count the rows of all splits together";
    } else if (node instanceof LogicalJoin join) {
      return wrongSide(join.kind());
    } else if (node instanceof AsofJoin) {
      return "an ASOF join looks among its rows, and the nearest could lie in another split";
    }
    return node instanceof Union
        ? "every split would repeat the other branches of a set operation. Split each on its own"
        : "a recursive CTE reads it";
  }

  private String crossing(String gathering) {
    return gathering
        + " takes rows from several splits. "
        + (grid == null
            ? "Split by a time column that it is grouped or partitioned by"
            : "Group or partition by the split's column too, or by a truncation that divides "
                + grid);
  }

  private static String wrongSide(JoinKind kind) {
    String place =
        switch (kind) {
          case FULL -> "a side of a FULL join";
          case LEFT -> "the optional side of an outer join";
          default -> "the side that a subquery, a semi join or an anti join looks in";
        };
    return "it is " + place + ", so a row's match could lie in another split";
  }
}
