package io.flatql.engine.run;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Supplied;
import io.flatql.planner.plan.Window;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Passes a limit through joins: runs the plan over the first rows of the table that it is ordered
 * by, with their keys narrowing the other tables, and over more of them until the limit is provably
 * met. Each round reads afresh and stands alone, so none needs a snapshot of the one before.
 */
final class GrowingPrefix {
  private static final double SLACK = 1.25;
  private static final int LEAST_GROWTH = 4;

  private final PlanRunner runner;
  private final List<SortKey> order;
  private final long count;
  private final Set<Symbol> needed;
  private PlanNode plan;

  GrowingPrefix(
      PlanRunner runner, PlanNode plan, List<SortKey> order, long count, Set<Symbol> needed) {
    this.runner = runner;
    this.plan = plan;
    this.order = order;
    this.count = count;
    this.needed = needed;
  }

  /**
   * The first rows.
   *
   * @param firstRows runs a plan whole, and gives its first rows
   * @param otherwise does the same for the whole tables, if no prefix will do
   */
  Operator open(Function<PlanNode, Operator> firstRows, Function<PlanNode, Operator> otherwise) {
    Optional<JoinPath> driver =
        count <= runner.sizes().large() && isRepeatable() ? driver() : Optional.empty();
    if (driver.isEmpty()) {
      return otherwise.apply(plan);
    }
    Scan table = driver.get().scan().scan();
    double wastage = narrowBySmallSides(table);
    long budget = runner.trace().rowsFetched() + runner.sizes().large();
    long rows = (long) (count * wastage * SLACK) + 1;
    while (rows <= runner.sizes().large() && runner.trace().rowsFetched() <= budget) {
      Optional<JoinPath> path = pathTo(table);
      Optional<Prefix> prefix = path.isEmpty() ? Optional.empty() : readPrefix(path.get(), rows);
      if (prefix.isEmpty()) {
        break;
      }
      Operator round =
          new LimitOperator(
              runner.own(firstRows.apply(path.get().replacedBy(prefix.get().rows()))), count, 0);
      BatchStore found = runner.store(round);
      BatchStore read = runner.slots().get(prefix.get().rows()).store();
      if (read.rowCount() < rows
          || (found.rowCount() == count && isFinal(found, round.layout(), prefix.get(), read))) {
        runner.trace().engineStep("join only the first rows of " + table.table().name());
        return found.drain(round.layout());
      }
      rows = (long) (rows * Math.max(LEAST_GROWTH, SLACK * count / (found.rowCount() + 1)));
      found.close();
      read.close();
    }
    return otherwise.apply(plan);
  }

  /** The first rows of a table by the leading terms of the order. */
  private record Prefix(Supplied rows, List<SortKey> order) {}

  /** Whether running the plan again costs no more than the rows that its keys let through. */
  private boolean isRepeatable() {
    return !Plans.contains(
        plan,
        node ->
            node instanceof Limit
                || (node instanceof Window window && !window.onlyIdentifiesRows())
                || node instanceof Recursive);
  }

  /** The table that the order starts with or, with no order, the largest. */
  private Optional<JoinPath> driver() {
    List<JoinPath> paths =
        JoinPath.in(plan).stream()
            .filter(path -> !path.nullable() && (order.isEmpty() || !leadingTerms(path).isEmpty()))
            .toList();
    if (paths.isEmpty()) {
      return Optional.empty();
    }
    // Asking for every count at once saves the round trips of asking as each is needed.
    runner.estimates().of(Items.map(JoinPath.in(plan), JoinPath::node));
    return paths.stream()
        .max(Comparator.comparingLong(path -> runner.estimates().of(path.node())))
        .filter(path -> runner.estimates().of(path.node()) > 2 * count);
  }

  private Optional<JoinPath> pathTo(Scan table) {
    return JoinPath.in(plan).stream().filter(path -> path.scan().scan().equals(table)).findFirst();
  }

  private List<SortKey> leadingTerms(JoinPath path) {
    return order.stream()
        .takeWhile(
            key -> key.expr() instanceof Symbol column && path.node().outputs().contains(column))
        .toList();
  }

  /**
   * Fetches the filtered sides that are cheaper to send as keys than to find by trial.
   *
   * @return how many of the table's rows are then expected for each result
   */
  private double narrowBySmallSides(Scan table) {
    double wastage = 1;
    Set<Scan> considered = new HashSet<>(Set.of(table));
    for (int depth = 0; ; depth++) {
      List<PlanNode> way = pathTo(table).map(JoinPath::above).orElse(List.of());
      if (depth >= way.size()) {
        return wastage;
      }
      if (!(way.get(depth) instanceof Join join) || join.kind() != JoinKind.INNER) {
        continue;
      }
      boolean tableIsLeft = Plans.contains(join.left(), table::equals);
      PlanNode side = tableIsLeft ? join.right() : join.left();
      FilteredScan other = FilteredScan.of(side).orElse(null);
      if (other == null || other.conditions().isEmpty() || !considered.add(other.scan())) {
        continue;
      }
      List<Long> rows = runner.estimates().of(List.of(side, other.scan()));
      double perMatch = (double) rows.get(1) / Math.max(1, rows.get(0));
      if (rows.get(0) > 2 * count * perMatch) {
        wastage *= perMatch;
        continue;
      }
      Set<Symbol> read = new HashSet<>(needed);
      way.forEach(step -> read.addAll(Plans.symbolsRead(step)));
      Supplied small = runner.fetch(side, read);
      PlanNode narrowed =
          runner.narrowed(
              tableIsLeft ? join.left() : join.right(), small, Exprs.conjuncts(join.condition()));
      plan = Plans.replace(plan, join, join.with(narrowed, small, join.condition()));
    }
  }

  private Optional<Prefix> readPrefix(JoinPath path, long rows) {
    Set<Symbol> columns = new HashSet<>(path.columnsRead(needed));
    List<SortKey> terms = leadingTerms(path);
    for (int length = terms.size(); length >= Math.min(1, order.size()); length--) {
      List<SortKey> leading = terms.subList(0, length);
      Optional<Operator> first = FirstRows.fromSource(runner, path.scan(), columns, leading, rows);
      if (first.isPresent()) {
        BatchStore store = runner.store(new LimitOperator(first.get(), rows, 0));
        return Optional.of(
            new Prefix(
                runner.slots().supply(new Limit(path.node(), rows, 0), first.get().layout(), store),
                leading));
      }
    }
    return Optional.empty();
  }

  /** Whether no row beyond the prefix could come before the last row found. */
  private boolean isFinal(BatchStore found, List<Symbol> layout, Prefix prefix, BatchStore read) {
    if (prefix.order().size() == order.size()) {
      return true;
    }
    Batch lastFound = lastKeys(found, layout, prefix.order());
    Batch lastRead = lastKeys(read, prefix.rows().outputs(), prefix.order());
    return RowOrder.of(prefix.order())
            .compare(lastFound, lastFound.rowCount() - 1, lastRead, lastRead.rowCount() - 1)
        < 0;
  }

  private static Batch lastKeys(BatchStore rows, List<Symbol> layout, List<SortKey> keys) {
    return Projection.compile(Items.map(keys, SortKey::expr), layout)
        .evaluate(rows.batch(rows.batchCount() - 1));
  }
}
