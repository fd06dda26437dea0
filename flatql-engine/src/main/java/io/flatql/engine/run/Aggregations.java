package io.flatql.engine.run;

import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.engine.operator.aggregate.AggregateOperator;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Unnest;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Runs an aggregate: in the source if it stands on a table, partly below the joins if it only
 * counts or sums one of the joined tables, and otherwise in the engine.
 */
final class Aggregations {
  private final PlanRunner runner;

  Aggregations(PlanRunner runner) {
    this.runner = runner;
  }

  Operator open(Aggregate aggregate) {
    Optional<Operator> cheaper = Optional.empty();
    if (runner.context().options().pushdown()) {
      Optional<FilteredScan> scan = FilteredScan.of(aggregate.input());
      cheaper =
          scan.isPresent()
              ? bySorting(aggregate, scan.get()).or(() -> inSource(aggregate, scan.get()))
              : beforeJoins(aggregate);
    }
    return cheaper.orElseGet(
        () -> {
          runner.trace().engineStep(aggregate.calls().isEmpty() ? "distinct" : "aggregate");
          Operator input = runner.open(aggregate.input(), Plans.symbolsRead(aggregate));
          return new AggregateOperator(
              input, aggregate.keys(), aggregate.calls(), runner.context());
        });
  }

  /** The cluster has no minimum or maximum of strings, but it can sort by them. */
  private Optional<Operator> bySorting(Aggregate aggregate, FilteredScan scan) {
    AggregateCall call =
        aggregate.calls().size() == 1 ? aggregate.calls().values().iterator().next() : null;
    if (call == null
        || !aggregate.keys().isEmpty()
        || !call.isPlain()
        || !(call.is(BuiltIn.MIN) || call.is(BuiltIn.MAX))
        || !call.type().isTextual()) {
      return Optional.empty();
    }
    List<SortKey> order =
        List.of(new SortKey(call.arguments().get(0), call.is(BuiltIn.MAX), false));
    return FirstRows.fromSource(runner, scan, Plans.symbolsRead(aggregate), order, 1)
        .map(first -> new AggregateOperator(first, Map.of(), aggregate.calls(), runner.context()));
  }

  private Optional<Operator> inSource(Aggregate aggregate, FilteredScan scan) {
    TwoStepAggregate steps =
        TwoStepAggregate.of(aggregate, scan.scan().outputs(), false, runner.functions())
            .orElse(null);
    if (steps == null) {
      runner
          .scans()
          .trace(scan.scan())
          .addNotPushed(
              Items.join(aggregate.calls().values(), ", "),
              "only counts, sums, averages, minima and maxima of columns are pushed");
      return Optional.empty();
    }
    TableScan ways = runner.scans().prepare(scan, Plans.symbolsRead(aggregate));
    Set<Expr> asWritten = new LinkedHashSet<>(aggregate.keys().values());
    asWritten.addAll(Exprs.symbols(steps.untouchedInputs()));
    Set<Symbol> columns = Exprs.symbols(asWritten);
    boolean addsKeys = asWritten.size() > Set.copyOf(aggregate.keys().values()).size();
    Optional<Operator> pushed =
        !addsKeys || formFewGroups(scan, columns)
            ? push(aggregate, steps, ways, asWritten)
            : Optional.empty();
    // A key that the source cannot compute is computed afterwards, from groups of the columns it
    // reads.
    return pushed.isPresent() || asWritten.equals(columns) || !formFewGroups(scan, columns)
        ? pushed
        : push(aggregate, steps, ways, columns);
  }

  private Optional<Operator> push(
      Aggregate aggregate, TwoStepAggregate steps, TableScan ways, Set<? extends Expr> keys) {
    Map<Symbol, Expr> sourceKeys = new LinkedHashMap<>();
    Map<Expr, Symbol> grouped = new HashMap<>();
    for (Expr key : keys) {
      Symbol symbol =
          key instanceof Symbol column ? column : new Symbol(key.toString(), key.type());
      sourceKeys.put(symbol, key);
      grouped.put(key, symbol);
    }
    Map<Symbol, Expr> finalKeys = new LinkedHashMap<>(aggregate.keys());
    finalKeys.replaceAll((symbol, key) -> Exprs.replace(key, grouped));
    return runner
        .scans()
        .open(
            FilteredScan.of(aggregate.input()).orElseThrow(),
            ways,
            new Work.Groups(sourceKeys, steps.partialCalls()),
            Items.concat(sourceKeys.keySet(), steps.partialCalls().keySet()))
        .map(partial -> finish(runner.own(partial), finalKeys, steps));
  }

  private Optional<Operator> beforeJoins(Aggregate aggregate) {
    List<JoinPath> paths = JoinPath.in(aggregate.input());
    Map<JoinPath, TwoStepAggregate> candidates = new LinkedHashMap<>();
    for (JoinPath path : paths) {
      if (path.above().stream()
          .noneMatch(step -> step instanceof Project || step instanceof Unnest)) {
        TwoStepAggregate.of(aggregate, path.node().outputs(), path.nullable(), runner.functions())
            .ifPresent(steps -> candidates.put(path, steps));
      }
    }
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    List<Long> rows = runner.estimates().of(Items.map(paths, JoinPath::node));
    long most = Collections.max(rows);
    JoinPath facts = paths.get(rows.indexOf(most));
    TwoStepAggregate steps = candidates.get(facts);
    if (steps == null || most <= runner.sizes().page()) {
      return Optional.empty();
    }
    List<Symbol> keys =
        facts.columnsRead(Items.concat(aggregate.keys().values(), steps.untouchedInputs()));
    // Facts joined on one key to a far smaller table are taken to have no more keys than it has
    // rows.
    boolean looksUpSmallTable =
        keys.size() == 1
            && rows.size() > 1
            && rows.stream().filter(count -> 2 * count > most).count() == 1;
    if (keys.isEmpty() || !(looksUpSmallTable || formFewGroups(facts.scan(), keys))) {
      return Optional.empty();
    }
    runner
        .scans()
        .trace(facts.scan().scan())
        .addNote(facts.scan().scan().table().name() + " was aggregated before the join");
    PlanNode joined =
        facts.replacedBy(new Aggregate(facts.node(), Plans.zip(keys, keys), steps.partialCalls()));
    Set<Symbol> read =
        Plans.symbolsRead(new Aggregate(joined, aggregate.keys(), steps.finalCalls()));
    runner.trace().engineStep("aggregate");
    return Optional.of(finish(runner.open(joined, read), aggregate.keys(), steps));
  }

  private Operator finish(Operator partial, Map<Symbol, Expr> keys, TwoStepAggregate steps) {
    return new ProjectOperator(
        new AggregateOperator(partial, keys, steps.finalCalls(), runner.context()),
        steps.results());
  }

  private boolean formFewGroups(FilteredScan scan, Collection<Symbol> columns) {
    long rows = runner.scans().count(scan).getAsLong();
    if (rows <= runner.sizes().page()) {
      return false;
    }
    List<LongSupplier> counts =
        Items.map(columns, (Symbol column) -> runner.scans().countDistinct(scan, column));
    return 2
            * counts.stream()
                .mapToDouble(LongSupplier::getAsLong)
                .reduce(1, (product, count) -> product * count)
        <= rows;
  }
}
