package io.flatql.engine.adaptive.statement;

import io.flatql.engine.adaptive.aggregate.AggregateInSource;
import io.flatql.engine.adaptive.limit.TopN;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes out a CTE that only filters a large table wherever it is used, if the uses can then ask
 * the source for less than all its rows: a page, groups, or the rows of some keys.
 */
public final class InlineLargeDefinitions implements Strategy {
  /** How much smaller than the CTE another table must be for its keys to be worth a second read. */
  private static final int SELECTIVE = 16;

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    Set<Shared.Definition> all = Plans.definitions(node);
    Set<Shared.Definition> nested = new HashSet<>();
    all.forEach(
        definition ->
            Plans.find(definition.relation().plan(), Shared.class)
                .forEach(use -> nested.add(use.definition())));
    List<Shared.Definition> candidates =
        all.stream()
            .filter(
                definition ->
                    !nested.contains(definition) && onlyFilters(definition.relation().plan()))
            .toList();
    if (candidates.isEmpty() || Plans.contains(node, Recursive.class::isInstance)) {
      return Decision.pass();
    }
    return Staged.each(
            candidates, (Shared.Definition definition) -> pays(definition, node, wanted, planning))
        .then(
            pays -> {
              List<Shared.Definition> chosen =
                  IntStream.range(0, pays.size())
                      .filter(pays::get)
                      .mapToObj(candidates::get)
                      .toList();
              return chosen.isEmpty()
                  ? Decision.pass()
                  : Decision.of(
                      planning.planWithLater(
                          planning.optimize(inline(node, chosen), wanted), wanted));
            });
  }

  private static boolean onlyFilters(PlanNode plan) {
    return plan instanceof Scan
        ? TableScanner.anyUsesKeys(plan)
        : (plan instanceof Project || plan instanceof Filter)
            && plan.expressions().stream().noneMatch(Exprs::isVolatile)
            && onlyFilters(plan.children().get(0));
  }

  private static PlanNode inline(PlanNode plan, List<Shared.Definition> definitions) {
    return plan instanceof Shared use && definitions.contains(use.definition())
        ? Plans.copy(use.definition().relation()).as(use.outputs())
        : plan.mapChildren(child -> inline(child, definitions));
  }

  private static Staged<Boolean> pays(
      Shared.Definition definition, PlanNode node, Set<Symbol> wanted, Planning planning) {
    Scan table = Plans.find(definition.relation().plan(), Scan.class).get(0);
    PlanNode inlined = planning.optimize(inline(node, List.of(definition)), wanted);
    List<Scan> scans = Plans.find(inlined, Scan.class);
    List<Scan> uses = scans.stream().filter(scan -> scan.isSameAliasAs(table)).toList();
    long unreduced = uses.stream().filter(use -> !isReduced(use, inlined, planning)).count();
    boolean hasJoins =
        Plans.contains(inlined, step -> step instanceof LogicalJoin || step instanceof AsofJoin);
    if (unreduced > 2 || (unreduced > 0 && !hasJoins)) {
      return Staged.done(false);
    }
    List<PlanNode> counted = new ArrayList<>(List.of(definition.relation().plan()));
    if (unreduced > 0) {
      scans.forEach(scan -> counted.add(FilteredScan.nodeIn(inlined, scan)));
    }
    CostModel costs = planning.costs();
    double extra = costs.roundTrips(1) + costs.requests(uses.size());
    return Estimates.guess(counted, planning)
        .filter(rows -> unreduced == 0 && rows.get(0) > extra)
        .map(Staged::done)
        .orElseGet(() -> Estimates.rows(counted, planning))
        .then(
            rows ->
                rows.get(0) > extra
                        && (unreduced == 0 || SELECTIVE * Collections.min(rows) <= rows.get(0))
                    ? Staged.each(uses, (Scan use) -> finerGroups(use, inlined, planning))
                        .map(groups -> groups.stream().mapToDouble(Double::doubleValue).sum())
                        .map(
                            groups ->
                                groups == 0
                                    || costs.groups(groups) <= costs.rows((double) rows.get(0)))
                    : Staged.done(false));
  }

  /** How many groups a use adds by columns that are not its keys, as a distinct count does. */
  private static Staged<Double> finerGroups(Scan scan, PlanNode plan, Planning planning) {
    Aggregate aggregate = aggregateOver(scan, plan).orElse(null);
    if (aggregate == null) {
      return Staged.done(0.0);
    }
    FilteredScan filtered = FilteredScan.in(plan, scan);
    Set<Symbol> own = Exprs.symbols(aggregate.keys().values());
    List<Symbol> columns =
        AggregateInSource.keysOfGroups(aggregate, filtered, planning).stream()
            .flatMap(List::stream)
            .filter(Symbol.class::isInstance)
            .map(Symbol.class::cast)
            .toList();
    return own.containsAll(columns)
        ? Staged.done(0.0)
        : Estimates.groups(filtered, columns, planning);
  }

  private static Optional<Aggregate> aggregateOver(Scan scan, PlanNode plan) {
    PlanNode read = FilteredScan.nodeIn(plan, scan);
    return Plans.find(plan, Aggregate.class).stream()
        .filter(aggregate -> aggregate.input() == read)
        .findFirst();
  }

  /** Whether the scan feeds a limit or an aggregate that a source could take over. */
  private static boolean isReduced(Scan scan, PlanNode plan, Planning planning) {
    PlanNode read = FilteredScan.nodeIn(plan, scan);
    FilteredScan filtered = FilteredScan.in(plan, scan);
    return aggregateOver(scan, plan)
            .flatMap(aggregate -> AggregateInSource.keysOfGroups(aggregate, filtered, planning))
            .isPresent()
        || Plans.contains(
            plan,
            step ->
                TopN.of(step)
                    .filter(top -> top.input() == read)
                    .filter(
                        top ->
                            top.order().isEmpty() || Offers.sorts(filtered, top.order(), planning))
                    .isPresent());
  }
}
