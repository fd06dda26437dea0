package io.flatql.engine.adaptive.pipeline;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.type.ScalarType;
import java.util.Collection;
import java.util.List;

/**
 * Says whether the simpler kinds of work would fetch more than a page's worth. It looks at the
 * whole table and not at the statement's conditions, so that what it learns serves the next
 * statement too. A pipeline is never slow on few rows.
 */
final class PipelineCosts {
  /** The values that a time bucket or another computed key is taken to have. */
  private static final double VALUES_OF_A_COMPUTED_KEY = 100;

  private static final double VALUES_OF_A_CONDITION = 2;

  /** The buckets that a key which {@link #recurs} is taken to need: the hours of a year. */
  private static final double BUCKETS_OF_A_CYCLE = 8_760;

  private PipelineCosts() {}

  static Staged<Boolean> hasManyRows(Scan scan, Planning planning) {
    return Estimates.guessOrAsk(List.of(scan), planning)
        .map(rows -> rows.get(0) > planning.costs().pageRows());
  }

  static Staged<Boolean> hasManyGroups(
      Scan scan, Collection<? extends Expr> keys, Planning planning) {
    CostModel costs = planning.costs();
    return hasManyRows(scan, planning)
        .then(
            isLarge ->
                !isLarge
                    ? Staged.done(false)
                    : Staged.each(keys, (Expr key) -> values(scan, key, planning))
                        .map(counts -> counts.stream().reduce(1.0, (a, b) -> a * b))
                        .map(
                            groups ->
                                costs.groups(groups) > costs.rows((double) costs.pageRows())));
  }

  /**
   * Whether the key has a part of a time that comes round again, such as its hour. A partial
   * aggregate then has a bucket for each hour of the table, however few groups they make.
   */
  static boolean recurs(Expr key) {
    return Exprs.contains(
        key,
        part ->
            part instanceof Call call
                && call.arguments().stream()
                    .anyMatch(time -> time.type().isTimestamp() && !Exprs.isConstant(time))
                && MonotoneChain.of(call).isEmpty());
  }

  private static Staged<Double> values(Scan scan, Expr key, Planning planning) {
    if (recurs(key)) {
      return Staged.done(BUCKETS_OF_A_CYCLE);
    }
    if (key.type() == ScalarType.BOOLEAN) {
      return Staged.done(VALUES_OF_A_CONDITION);
    }
    return key instanceof Symbol column
        ? planning
            .facts()
            .ask(new Question.SampledDistinctCount(scan, column))
            .map(Long::doubleValue)
        : Staged.done(VALUES_OF_A_COMPUTED_KEY);
  }
}
