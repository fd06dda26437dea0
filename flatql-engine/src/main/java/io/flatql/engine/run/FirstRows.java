package io.flatql.engine.run;

import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.sort.SortOperator;
import io.flatql.engine.source.Demand;
import io.flatql.engine.source.TableScan;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Relation;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Union;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the rows under a LIMIT, in order, fetching as few others as it can. */
final class FirstRows {
  private final PlanRunner runner;
  private final long count;
  private final List<SortKey> order;
  private final Set<Symbol> needed;
  private final PlanNode input;

  FirstRows(PlanRunner runner, Limit limit, Set<Symbol> wanted) {
    this.runner = runner;
    this.count = limit.count() == 0 ? 0 : limit.end();
    this.order = limit.input() instanceof Sort sort ? sort.order() : List.of();
    this.input = limit.input() instanceof Sort sort ? sort.input() : limit.input();
    this.needed = PlanRunner.with(wanted, Exprs.map(order, SortKey::expr));
  }

  /** The rows up to the limit's end, and perhaps more. */
  Operator open() {
    if (count == 0) {
      return BatchesOperator.empty(input.outputs());
    }
    if (count == Limit.ALL || !runner.context().options().pushdown()) {
      return inEngine(input);
    }
    Optional<Operator> pushed =
        FilteredScan.of(input).flatMap(scan -> fromSource(runner, scan, needed, order, count));
    if (pushed.isPresent()) {
      return pushed.get();
    }
    if (input instanceof Union union) {
      return inEngine(
          new Union(
              union.outputs(), Exprs.map(union.branches(), branch -> limited(branch, union))));
    }
    return new GrowingPrefix(runner, input, order, count, needed).open(this::inEngine);
  }

  /** A table's first rows in an order, if its source can find them. */
  static Optional<Operator> fromSource(
      PlanRunner runner, FilteredScan scan, Set<Symbol> columns, List<SortKey> order, long count) {
    TableScan ways = runner.scans().prepare(scan, columns);
    Demand demand = Demand.atMost(count);
    return (order.isEmpty() ? Optional.of(ways.read(demand)) : ways.readSorted(order, demand))
        .map(runner::own);
  }

  /** No branch of a union can give more than the limit's rows. */
  private Relation limited(Relation branch, Union union) {
    Map<Symbol, Expr> columns = Plans.zip(union.outputs(), branch.columns());
    List<SortKey> keys = Exprs.map(order, key -> key.map(expr -> Exprs.replace(expr, columns)));
    return branch.withPlan(
        new Limit(keys.isEmpty() ? branch.plan() : new Sort(branch.plan(), keys), count, 0));
  }

  private Operator inEngine(PlanNode plan) {
    Operator rows = runner.open(plan, needed);
    if (order.isEmpty()) {
      return rows;
    }
    runner
        .trace()
        .engineStep(
            (count == Limit.ALL ? "sort" : "top " + count) + " by " + Exprs.join(order, ", "));
    return new SortOperator(rows, order, count, runner.context());
  }
}
