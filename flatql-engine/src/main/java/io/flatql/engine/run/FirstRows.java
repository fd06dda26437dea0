package io.flatql.engine.run;

import io.flatql.engine.fetch.Scans;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Relation;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Supplied;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the rows under a LIMIT, in order, fetching as few others as it can. */
final class FirstRows {
  /** How many times the columns that it is ordered by make a result wide. */
  private static final long WIDE = 3;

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
    this.needed = PlanRunner.with(wanted, Items.map(order, SortKey::expr));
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
              union.outputs(), Items.map(union.branches(), branch -> limited(branch, union))));
    }
    return new GrowingPrefix(runner, input, order, count, needed)
        .open(this::inEngine, this::narrowFirst);
  }

  /** A table's first rows in an order, if its source can find them. */
  static Optional<Operator> fromSource(
      PlanRunner runner, FilteredScan scan, Set<Symbol> columns, List<SortKey> order, long count) {
    TableScan ways = runner.scans().prepare(scan, columns);
    Work work = order.isEmpty() ? new Work.AnyRows(count) : new Work.TopRows(order, count);
    return runner
        .scans()
        .open(scan, ways, work, scan.scan().outputs().stream().filter(columns::contains).toList())
        .map(runner::own);
  }

  /** No branch of a union can give more than the limit's rows. */
  private Relation limited(Relation branch, Union union) {
    Map<Symbol, Expr> columns = union.columnsOf(branch);
    List<SortKey> keys = Items.map(order, key -> key.map(expr -> Exprs.replace(expr, columns)));
    return branch.withPlan(
        new Limit(keys.isEmpty() ? branch.plan() : new Sort(branch.plan(), keys), count, 0));
  }

  /**
   * Where the order needs far fewer columns than the result, finds the first rows from those alone,
   * and then fetches the rest only for rows that have the same values in them.
   */
  private Operator narrowFirst(PlanNode plan) {
    List<Symbol> ordering = List.copyOf(Exprs.symbols(Items.map(order, SortKey::expr)));
    boolean pays =
        !ordering.isEmpty()
            && count <= runner.sizes().page()
            && plan.outputs().stream().filter(needed::contains).count() >= WIDE * ordering.size()
            && !runner.trace().isDryRun()
            && Scans.anyUsesKeys(plan)
            && !Plans.contains(
                plan,
                node ->
                    node instanceof Limit
                        || node instanceof Aggregate
                        || node instanceof Window
                        || node instanceof Recursive)
            && runner.estimates().of(plan) > runner.sizes().large();
    if (!pays) {
      return inEngine(plan);
    }
    Plans.find(plan, Scan.class).forEach(scan -> Scans.table(scan).expectSeveralReads());
    runner.trace().engineStep("find the first rows before fetching their other columns");
    Operator first =
        runner.own(
            new SortOperator(
                runner.open(plan, Set.copyOf(ordering)), order, count, runner.context()));
    List<Symbol> found = Items.map(first.layout(), Symbol::fresh);
    Supplied survivors =
        runner.slots().supply(new Limit(plan, count, 0), found, runner.store(first));
    List<Expr> sameValues =
        IntStream.range(0, found.size())
            .<Expr>mapToObj(i -> Comparison.notDistinct(found.get(i), first.layout().get(i)))
            .toList();
    return inEngine(runner.narrowed(plan, survivors, sameValues));
  }

  private Operator inEngine(PlanNode plan) {
    Operator rows = runner.open(plan, needed);
    if (order.isEmpty()) {
      return rows;
    }
    runner
        .trace()
        .engineStep(
            (count == Limit.ALL ? "sort" : "top " + count) + " by " + Items.join(order, ", "));
    return new SortOperator(rows, order, count, runner.context());
  }
}
