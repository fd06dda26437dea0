package io.flatql.engine.run;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.fetch.Scans;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.join.AsofJoinOperator;
import io.flatql.engine.operator.join.HashJoinOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Supplied;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Runs a join whose sides cannot change places: an outer, semi, anti or ASOF join. Keys go from the
 * narrower side to the other, in the directions that keep every row that the join must keep.
 */
final class OneWayJoin {
  private final PlanRunner runner;
  private final PlanNode join;
  private final JoinKind kind;
  private final PlanNode left;
  private final PlanNode right;
  private final Set<Symbol> wanted;
  private final Set<Symbol> needed;
  private final List<Expr> conditions;

  OneWayJoin(PlanRunner runner, PlanNode join, Set<Symbol> wanted) {
    this.runner = runner;
    this.join = join;
    this.left = join.children().get(0);
    this.right = join.children().get(1);
    this.wanted = wanted;
    if (join instanceof AsofJoin asof) {
      kind = asof.kind();
      conditions = Exprs.conjuncts(Exprs.and(asof.condition(), asof.match()));
    } else {
      kind = ((Join) join).kind();
      conditions = Exprs.conjuncts(((Join) join).condition());
    }
    this.needed = PlanRunner.with(wanted, conditions);
  }

  static Operator hashJoin(
      PlanRunner runner,
      Join join,
      Operator left,
      Operator right,
      boolean buildLeft,
      Set<Symbol> wanted) {
    boolean hasKeys =
        !JoinKeys.of(join.condition(), left.layout(), right.layout()).keys().isEmpty()
            || Exprs.conjuncts(join.condition()).stream()
                .anyMatch(
                    term ->
                        term instanceof AnyElement any
                            && any.test() instanceof Comparison test
                            && test.operator() == Comparison.Operator.EQUAL);
    String kind =
        join.kind() == JoinKind.INNER ? "" : join.kind().name().toLowerCase(Locale.ROOT) + " ";
    runner.trace().engineStep(kind + (hasKeys ? "hash join" : "join without equal keys"));
    return runner.own(
        new HashJoinOperator(join, left, right, buildLeft, wanted::contains, runner.context()));
  }

  Operator open() {
    List<Long> estimates = runner.estimates().of(List.of(left, right));
    long leftRows = estimates.get(0);
    long rightRows = estimates.get(1);
    if (!kind.keepsUnmatchedLeft() && rightRows < leftRows) {
      Supplied rows = runner.fetch(right, needed);
      return join(
          runner.open(runner.narrowed(left, rows, conditions), needed), read(right, rows), false);
    }
    long worthHolding = Math.max(rightRows, runner.sizes().page());
    boolean leftIsLarger = leftRows > worthHolding && FilteredScan.of(left).isPresent();
    if (kind == JoinKind.FULL || leftIsLarger || !Scans.anyUsesKeys(right)) {
      return join(runner.open(left, needed), runner.open(right, needed), leftRows < rightRows);
    }
    return leftFirst(rightRows, worthHolding);
  }

  /** Reads the left side until it ends, or proves too large for its keys to narrow the right. */
  private Operator leftFirst(long rightRows, long worthHolding) {
    Operator input = runner.open(left, needed);
    BatchStore held = new BatchStore(input.types(), runner.context(), "rows in hand");
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      held.add(batch);
      if (held.rowCount() > worthHolding) {
        Operator whole =
            new ConcatOperator(
                input.layout(), List.of(() -> held.drain(input.layout()), () -> input));
        return join(whole, runner.open(right, needed), false);
      }
    }
    input.close();
    Supplied rows = runner.slots().supply(left, input.layout(), held);
    Operator matches = runner.open(runner.narrowed(right, rows, conditions), needed);
    return join(runner.drain(rows), matches, held.rowCount() < rightRows);
  }

  private Operator read(PlanNode side, Supplied rows) {
    return side instanceof Supplied ? runner.open(rows, needed) : runner.drain(rows);
  }

  private Operator join(Operator leftRows, Operator rightRows, boolean buildLeft) {
    if (join instanceof AsofJoin asof) {
      runner.trace().engineStep("ASOF join");
      return new AsofJoinOperator(asof, leftRows, rightRows, runner.context());
    }
    return hashJoin(runner, (Join) join, leftRows, rightRows, buildLeft, wanted);
  }
}
