package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Has a table's source compute a partial aggregate, which the engine finishes. Where the source
 * declines a key, a measure or a condition, it groups by the columns that those read, and the
 * engine computes them from the groups.
 */
public final class AggregateInSource implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || !TableScanner.anyUsesKeys(node)) {
      return Decision.pass();
    }
    FilteredScan scan = FilteredScan.of(aggregate.input()).orElse(null);
    if (scan == null) {
      return Decision.pass();
    }
    PartialAggregate asWritten =
        split(aggregate, scan, List.of(), new SourceStep(work -> true), planning).orElse(null);
    if (asWritten == null) {
      return Decision.decline("it cannot be computed from counts, sums, minima and maxima");
    }
    return push(aggregate, scan, asWritten, List.of(), planning)
        .then(
            first ->
                isWhole(first)
                    ? Staged.done(first)
                    : groupFiner(aggregate, scan, planning)
                        .map(
                            finer ->
                                isWhole(finer)
                                        || (finer instanceof Decision.Planned
                                            && !(first instanceof Decision.Planned))
                                    ? finer
                                    : first));
  }

  /** Whether every part of the table returns groups, and none its rows. */
  private static boolean isWhole(Decision decision) {
    return decision instanceof Decision.Planned planned && isWhole(planned.plan());
  }

  private static boolean isWhole(PhysicalPlan plan) {
    return plan instanceof PhysicalPlan.RemoteRead remote
        ? !remote.read().fetchesSomeRows()
        : plan.inputs().stream().allMatch(AggregateInSource::isWhole);
  }

  /** Whether the source takes the aggregate without any finer keys. */
  public static boolean isAcceptedAsWritten(
      Aggregate aggregate, FilteredScan scan, Planning planning) {
    return split(aggregate, scan, List.of(), new SourceStep(work -> true), planning)
        .filter(partial -> aggregate.keys().values().containsAll(partial.partialKeys().values()))
        .map(AggregateInSource::groupsOf)
        .filter(work -> Offers.accepts(scan, Plans.symbolsRead(aggregate), work, planning))
        .isPresent();
  }

  /** The keys of the groups that this strategy would fetch; empty if it would not push any. */
  public static Optional<List<Expr>> keysOfGroups(
      Aggregate aggregate, FilteredScan scan, Planning planning) {
    Set<Symbol> columns = Set.copyOf(scan.scan().outputs());
    return split(aggregate, scan, List.of(), new SourceStep(work -> true), planning)
        .filter(partial -> Offers.accepts(scan, columns, groupsOf(partial), planning))
        .or(
            () -> {
              List<Expr> unpushed = GroupCosts.unpushedConditions(scan, planning);
              FilteredScan pushed = scan.only(condition -> !unpushed.contains(condition));
              return splitFiner(aggregate, pushed, unpushed, planning)
                  .filter(partial -> Offers.accepts(pushed, columns, groupsOf(partial), planning));
            })
        .map(partial -> List.copyOf(partial.partialKeys().values()));
  }

  /** Errors could grow in a difference of sums, so the mean must be that of a plain column. */
  private static Set<AggregateCall> sumsOfMeans(Aggregate aggregate, PartialAggregate partial) {
    List<Expr> otherInputs = new ArrayList<>();
    for (AggregateCall call : aggregate.calls().values()) {
      if (!call.is(BuiltIn.AVG) || !(call.arguments().get(0) instanceof Symbol)) {
        otherInputs.addAll(
            call.is(BuiltIn.MIN) || call.is(BuiltIn.MAX) ? List.of() : call.arguments());
      }
    }
    Set<Symbol> readOtherwise = Exprs.symbols(otherInputs);
    return partial.partialCalls().values().stream()
        .filter(call -> call.is(BuiltIn.SUM))
        .filter(sum -> Collections.disjoint(Exprs.symbols(sum.arguments()), readOtherwise))
        .collect(Collectors.toSet());
  }

  private static Work.Groups groupsOf(PartialAggregate partial) {
    return new Work.Groups(partial.partialKeys(), partial.partialCalls());
  }

  /** A source as a partial step, which does what the test accepts. */
  record SourceStep(Predicate<Work.Groups> accepts) implements PartialStep {
    @Override
    public boolean groupsBy(Expr key) {
      return accepts.test(new Work.Groups(Map.of(new Symbol("key", key.type()), key), Map.of()));
    }

    @Override
    public boolean computes(AggregateCall call) {
      return accepts.test(
          new Work.Groups(Map.of(), Map.of(new Symbol("measure", call.type()), call)));
    }

    @Override
    public boolean prefersColumns() {
      return true;
    }
  }

  private static Staged<Decision> groupFiner(
      Aggregate aggregate, FilteredScan scan, Planning planning) {
    List<Expr> unpushed = GroupCosts.unpushedConditions(scan, planning);
    FilteredScan pushed = scan.only(condition -> !unpushed.contains(condition));
    return splitFiner(aggregate, pushed, unpushed, planning)
        .map(partial -> push(aggregate, pushed, partial, unpushed, planning))
        .orElseGet(Decision::pass);
  }

  private static Optional<PartialAggregate> splitFiner(
      Aggregate aggregate, FilteredScan pushed, List<Expr> unpushed, Planning planning) {
    TableScan table =
        planning.prepare(
            pushed.only(condition -> !(condition instanceof KeyFilter)), pushed.scan().outputs());
    // The groups now include rows that fail a condition, for which nothing may fail to compute.
    Predicate<Work.Groups> accepts =
        work ->
            (unpushed.isEmpty() || cannotFail(work))
                && table.offer(work) instanceof PushdownResult.Read read
                && (!read.fetchesSomeRows() || readsPlainColumns(work));
    return split(aggregate, pushed, unpushed, new SourceStep(accepts), planning);
  }

  /** Such work has no finer form that more of the table could do. */
  private static boolean readsPlainColumns(Work.Groups work) {
    return work.keys().values().stream().allMatch(Symbol.class::isInstance)
        && work.calls().values().stream()
            .allMatch(call -> call.inputs().stream().allMatch(Symbol.class::isInstance));
  }

  static boolean cannotFail(Work.Groups work) {
    return new Aggregate(Values.ONE_ROW, work.keys(), work.calls())
        .expressions().stream().allMatch(Fallibility::cannotFail);
  }

  private static Optional<PartialAggregate> split(
      Aggregate aggregate,
      FilteredScan scan,
      List<Expr> unpushed,
      PartialStep step,
      Planning planning) {
    return PartialAggregate.of(
        aggregate, scan.scan().outputs(), unpushed, false, step, planning.functions());
  }

  private static Staged<Decision> push(
      Aggregate aggregate,
      FilteredScan scan,
      PartialAggregate partial,
      List<Expr> unpushed,
      Planning planning) {
    Work work = groupsOf(partial).withSumsOfMeans(sumsOfMeans(aggregate, partial));
    Set<Symbol> columns = Exprs.symbols(unpushed, Plans.symbolsRead(aggregate));
    List<Symbol> added =
        partial.partialKeys().values().stream()
            .filter(key -> key instanceof Symbol && !aggregate.keys().containsValue(key))
            .map(Symbol.class::cast)
            .toList();
    return Offers.offer(scan, columns, work, planning)
        .then(
            offer ->
                offer instanceof Decision.Planned read
                    ? GroupCosts.unlessTooFine(
                        scan,
                        added,
                        planning,
                        () -> Decision.of(finish(partial, read.plan(), unpushed)))
                    : Staged.done(offer));
  }

  /** The final step over a source's groups, after the conditions that the source left out. */
  public static PhysicalPlan finish(
      PartialAggregate partial, PhysicalPlan groups, List<Expr> unpushed) {
    Project results = partial.finish(Values.empty(groups.outputs()));
    Aggregate merge = (Aggregate) results.input();
    Expr condition =
        Exprs.and(
            Items.concat(merge.input().expressions(), Items.map(unpushed, partial::overPartial)));
    PhysicalPlan kept =
        condition.equals(Literal.TRUE) ? groups : new PhysicalPlan.FilterExec(groups, condition);
    return new PhysicalPlan.ProjectExec(
        new PhysicalPlan.AggregateExec(kept, merge.keys(), merge.calls()), results.assignments());
  }
}
