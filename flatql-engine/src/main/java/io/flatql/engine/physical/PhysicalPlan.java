package io.flatql.engine.physical;

import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.Work;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A step that produces rows, over the steps that feed it. Its text is a line of the explain. */
public sealed interface PhysicalPlan {
  /** The columns that the step's consumer may read. */
  List<Symbol> outputs();

  default List<PhysicalPlan> inputs() {
    return List.of();
  }

  /** Whether some source returns one row for each row of its table, however many they are. */
  default boolean readsAllRows() {
    return inputs().stream().anyMatch(PhysicalPlan::readsAllRows);
  }

  /** A step with one input. Unless it says otherwise, it passes that input's columns on. */
  sealed interface Unary extends PhysicalPlan {
    PhysicalPlan input();

    @Override
    default List<Symbol> outputs() {
      return input().outputs();
    }

    @Override
    default List<PhysicalPlan> inputs() {
      return List.of(input());
    }
  }

  /**
   * Work that a source has accepted.
   *
   * @param pinned whether the statement reads the table again, so that all reads need one snapshot
   * @param notPushed work on these rows that stays in the engine, each with the reason
   */
  record RemoteRead(
      FilteredScan scan,
      Work work,
      PushdownResult.Read read,
      List<Symbol> outputs,
      boolean pinned,
      Map<String, String> notPushed,
      List<String> notes)
      implements PhysicalPlan {
    @Override
    public boolean readsAllRows() {
      return work.equals(Work.AnyRows.ALL);
    }

    @Override
    public String toString() {
      String table = scan.scan().table().name();
      return "Read "
          + (scan.scan().alias().equals(table) ? table : table + " " + scan.scan().alias())
          + (readsAllRows() ? "" : ", " + work)
          + (scan.conditions().isEmpty() ? "" : " where " + Items.join(scan.conditions(), " AND "))
          + (pinned ? ", in one snapshot with its other reads" : "");
    }
  }

  /**
   * The rows of an earlier stage.
   *
   * @param last whether nothing else reads them, so that they are freed as this step ends
   */
  record StageScan(SuppliedRows rows, boolean last) implements PhysicalPlan {
    @Override
    public List<Symbol> outputs() {
      return rows.outputs();
    }

    @Override
    public String toString() {
      return "Rows of " + rows.slot();
    }
  }

  /** Rows written in the statement. */
  record ValuesExec(Values values) implements PhysicalPlan {
    @Override
    public List<Symbol> outputs() {
      return values.outputs();
    }

    @Override
    public String toString() {
      return values.rows().isEmpty() ? "No rows" : "Values";
    }
  }

  record FilterExec(PhysicalPlan input, Expr condition) implements Unary {
    @Override
    public String toString() {
      return "Filter " + condition;
    }
  }

  record ProjectExec(PhysicalPlan input, Map<Symbol, Expr> assignments) implements Unary {
    /** Whether the step only picks, reorders or renames columns. */
    public boolean computesNothing() {
      return assignments.values().stream().allMatch(Symbol.class::isInstance);
    }

    @Override
    public List<Symbol> outputs() {
      return List.copyOf(assignments.keySet());
    }

    @Override
    public String toString() {
      return "Compute "
          + Items.join(
              outputs().stream()
                  .filter(column -> !(assignments.get(column) instanceof Symbol))
                  .toList(),
              ", ");
    }
  }

  /**
   * A join through a table that is built from one side.
   *
   * @param join gives the kind, the condition and the mark; its own inputs are not read
   */
  record HashJoinExec(
      LogicalJoin join,
      PhysicalPlan left,
      PhysicalPlan right,
      boolean buildLeft,
      Set<Symbol> wanted)
      implements PhysicalPlan {
    @Override
    public List<Symbol> outputs() {
      return join
          .with(Values.empty(left.outputs()), Values.empty(right.outputs()), join.condition())
          .outputs()
          .stream()
          .filter(wanted::contains)
          .toList();
    }

    @Override
    public List<PhysicalPlan> inputs() {
      return List.of(left, right);
    }

    /** Such as "left hash join". */
    public String method() {
      boolean hasKeys =
          !JoinKeys.of(join.condition(), left.outputs(), right.outputs()).keys().isEmpty()
              || Exprs.conjuncts(join.condition()).stream()
                  .anyMatch(
                      term ->
                          term instanceof AnyElement any
                              && any.test() instanceof Comparison test
                              && test.operator() == Comparison.Operator.EQUAL);
      return (join.kind() == JoinKind.INNER
              ? ""
              : join.kind().name().toLowerCase(Locale.ROOT) + " ")
          + (hasKeys ? "hash join" : "join without equal keys");
    }

    @Override
    public String toString() {
      String method = method();
      return Character.toUpperCase(method.charAt(0))
          + method.substring(1)
          + (join.condition().equals(Literal.TRUE) ? "" : " on " + join.condition());
    }
  }

  record AsofJoinExec(AsofJoin join, PhysicalPlan left, PhysicalPlan right)
      implements PhysicalPlan {
    @Override
    public List<Symbol> outputs() {
      return Items.concat(left.outputs(), right.outputs());
    }

    @Override
    public List<PhysicalPlan> inputs() {
      return List.of(left, right);
    }

    @Override
    public String toString() {
      return "ASOF join on "
          + Exprs.and(join.condition(), join.match())
          + (join.count() > 1 ? ", the nearest " + join.count() : "");
    }
  }

  record AggregateExec(PhysicalPlan input, Map<Symbol, Expr> keys, Map<Symbol, AggregateCall> calls)
      implements Unary {
    @Override
    public List<Symbol> outputs() {
      return Items.concat(keys.keySet(), calls.keySet());
    }

    @Override
    public String toString() {
      return "Aggregate " + new Work.Groups(keys, calls);
    }
  }

  /** The first rows in an order, ties as they came. {@link Limit#ALL} keeps every row. */
  record SortExec(PhysicalPlan input, List<SortKey> order, List<Symbol> tieBreakers, long limit)
      implements Unary {
    /** Such as "top 10 by price DESC". */
    public String method() {
      return new Work.TopRows(order, limit).toString();
    }

    @Override
    public String toString() {
      return (limit == Limit.ALL ? "Sort" : "Top " + limit) + " by " + Items.join(order, ", ");
    }
  }

  record LimitExec(PhysicalPlan input, long count, long offset) implements Unary {
    @Override
    public String toString() {
      return "Limit "
          + (count == Limit.ALL ? "all" : count)
          + (offset > 0 ? " offset " + offset : "");
    }
  }

  record WindowExec(PhysicalPlan input, Window window) implements Unary {
    @Override
    public List<Symbol> outputs() {
      return Items.concat(input.outputs(), window.calls().keySet());
    }

    @Override
    public String toString() {
      return window.onlyIdentifiesRows()
          ? "Number the rows"
          : "Window " + Items.join(window.calls().values(), ", ");
    }
  }

  record UnnestExec(PhysicalPlan input, Unnest unnest, Set<Symbol> wanted) implements Unary {
    @Override
    public List<Symbol> outputs() {
      return unnest.outputs().stream().filter(wanted::contains).toList();
    }

    @Override
    public String toString() {
      return "Unnest " + Items.join(unnest.lists().values(), ", ");
    }
  }

  /**
   * The rows of each input in turn, matched to the outputs by position.
   *
   * @param openAtOnce how many inputs may have requests under way
   */
  record UnionExec(List<Symbol> outputs, List<PhysicalPlan> inputs, int openAtOnce)
      implements PhysicalPlan {
    @Override
    public String toString() {
      return "Union";
    }
  }

  /**
   * A recursive CTE. Each round plans its step anew, with the rows of the round before as a fact.
   *
   * @param recursive its step is the one to use while the budget lasts
   * @param budget the cost that such rounds may add up to
   * @param laterStep the step to use from then on
   */
  record RecursionExec(
      PhysicalPlan input, Recursive recursive, double budget, PlanWithOutputs laterStep)
      implements Unary {
    @Override
    public List<Symbol> outputs() {
      return recursive.outputs();
    }

    @Override
    public String toString() {
      return "Recursion " + recursive.lastRows();
    }
  }
}
