package io.flatql.engine.run;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.fetch.FetchedRows;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Supplied;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Runs a tree of inner joins in the order that the facts suggest. The narrowest input is fetched
 * first and its keys narrow the others; the last one is streamed through hash tables of the rest.
 */
final class InnerJoins {
  private static final int MOST_AT_ONCE = 4;

  private final PlanRunner runner;
  private final Set<Symbol> wanted;
  private final List<PlanNode> pending = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final List<Supplied> fetched = new ArrayList<>();

  /** The conditions that read each fetched input. */
  private final Map<Supplied, List<Expr>> links = new HashMap<>();

  /** The inputs fetched here, which nothing else will read again. */
  private final Set<Supplied> owned = new HashSet<>();

  InnerJoins(PlanRunner runner, Join join, Set<Symbol> wanted) {
    this.runner = runner;
    this.wanted = wanted;
    flatten(join);
  }

  Operator open() {
    List<Symbol> outputs = pending.stream().flatMap(input -> input.outputs().stream()).toList();
    Set<Symbol> needed = PlanRunner.with(wanted, conditions);
    if (pending.size() == 2) {
      new KeyIntersection(runner, conditions).narrowBoth(pending);
    }
    long streamedRows = 0;
    while (pending.size() > 1) {
      runner.context().cancellation().check();
      List<Long> estimates = runner.estimates().of(pending);
      List<PlanNode> narrowestFirst =
          IntStream.range(0, pending.size())
              .boxed()
              .sorted(Comparator.comparing(estimates::get))
              .map(pending::get)
              .toList();
      streamedRows = Collections.max(estimates);
      for (Supplied rows : fetch(independent(narrowestFirst), needed)) {
        if (rowCount(rows) == 0 && !runner.trace().isDryRun()) {
          return BatchesOperator.empty(outputs);
        }
        fetched.add(rows);
        narrowNeighbours(rows);
      }
    }
    return probeAll(runner.open(pending.get(0), needed), streamedRows);
  }

  private void flatten(PlanNode plan) {
    if (plan instanceof Join join && join.kind() == JoinKind.INNER) {
      join.children().forEach(this::flatten);
      conditions.addAll(Exprs.conjuncts(join.condition()));
    } else {
      pending.add(plan);
    }
  }

  /** The narrowest input, and the small tables that no keys from it or each other would narrow. */
  private List<PlanNode> independent(List<PlanNode> narrowestFirst) {
    List<PlanNode> chosen = new ArrayList<>(narrowestFirst.subList(0, 1));
    for (PlanNode input : narrowestFirst.subList(1, narrowestFirst.size() - 1)) {
      if (chosen.size() < MOST_AT_ONCE
          && FilteredScan.of(input).isPresent()
          && runner.estimates().of(input) <= runner.sizes().small()
          && chosen.stream().noneMatch(other -> areLinked(input, other))) {
        chosen.add(input);
      }
    }
    return chosen;
  }

  private boolean areLinked(PlanNode one, PlanNode other) {
    return conditions.stream()
        .anyMatch(condition -> reads(condition, one) && reads(condition, other));
  }

  private static boolean reads(Expr condition, PlanNode input) {
    return Exprs.contains(condition, input.outputs()::contains);
  }

  private List<Supplied> fetch(List<PlanNode> inputs, Set<Symbol> needed) {
    inputs.forEach(pending::remove);
    if (inputs.size() > 1) {
      runner.trace().engineStep("fetch independent tables at once");
    }
    List<Supplied> rows = runner.fetchAll(inputs, needed);
    rows.stream().filter(some -> !inputs.contains(some)).forEach(owned::add);
    return rows;
  }

  private void narrowNeighbours(Supplied rows) {
    List<Expr> reading = conditions.stream().filter(condition -> reads(condition, rows)).toList();
    links.put(rows, reading);
    Set<Symbol> linked = Exprs.symbols(reading);
    pending.replaceAll(
        other ->
            Collections.disjoint(linked, other.outputs())
                ? other
                : runner.narrowed(other, rows, reading));
  }

  private Operator probeAll(Operator streamed, long streamedRows) {
    Operator joined = streamed;
    boolean first = true;
    while (!fetched.isEmpty()) {
      runner.context().cancellation().check();
      Supplied next = leastGrowing(joined.layout());
      fetched.remove(next);
      List<Symbol> both = Items.concat(joined.layout(), next.outputs());
      List<Expr> ready =
          conditions.stream().filter(condition -> Exprs.readsOnly(condition, both)).toList();
      conditions.removeAll(ready);
      Join join = new Join(JoinKind.INNER, Values.empty(joined.layout()), next, Exprs.and(ready));
      Operator rows =
          owned.contains(next) ? runner.drain(next) : runner.open(next, Set.copyOf(next.outputs()));
      boolean buildStreamed = first && streamedRows < rowCount(next);
      joined =
          OneWayJoin.hashJoin(
              runner, join, joined, rows, buildStreamed, PlanRunner.with(wanted, conditions));
      first = false;
    }
    return joined;
  }

  private Supplied leastGrowing(List<Symbol> joined) {
    if (fetched.size() == 1) {
      return fetched.get(0);
    }
    Map<Supplied, Double> growth = new HashMap<>();
    fetched.forEach(rows -> growth.put(rows, growth(rows, joined)));
    return Collections.min(
        fetched,
        Comparator.comparingDouble((Supplied rows) -> growth.getOrDefault(rows, 0.0))
            .thenComparingLong(this::rowCount));
  }

  /** How many rows a joined row becomes: the rows per key, taken from the first batch. */
  private double growth(Supplied rows, List<Symbol> joined) {
    FetchedRows held = runner.slots().get(rows);
    List<Expr> keys =
        JoinKeys.of(Exprs.and(links.getOrDefault(rows, List.of())), joined, rows.outputs()).right();
    if (keys.isEmpty() || held.rowCount() == 0) {
      return held.rowCount() <= 1 ? 1 : (double) held.rowCount() * Integer.MAX_VALUE;
    }
    Batch sample = Projection.compile(keys, rows.outputs()).evaluate(held.store().batch(0));
    GroupTable distinct = GroupTable.of(Items.map(keys, Expr::type));
    distinct.add(sample, new int[sample.rowCount()]);
    double perKey = (double) sample.rowCount() / distinct.size();
    // Among lookups that add no rows, a filtered one goes first, since it may drop some.
    return held.selective() ? perKey / 2 : perKey;
  }

  private long rowCount(Supplied rows) {
    return runner.slots().get(rows).rowCount();
  }
}
