package io.flatql.engine.adaptive.pipeline;

import io.flatql.engine.adaptive.limit.TopN;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A plan that is only filters, projections and aggregates over one scan, perhaps under a top-N.
 *
 * @param steps those above the scan's own conditions and below the top-N, the lowest first
 */
record Pipeline(PlanNode node, FilteredScan scan, List<PlanNode> steps, Optional<TopN> top) {
  private static final String WORK = "computing the result in the source";

  static Optional<Pipeline> of(PlanNode node) {
    Optional<TopN> top = TopN.of(node);
    List<PlanNode> steps = new ArrayList<>();
    PlanNode step = top.map(TopN::input).orElse(node);
    while (FilteredScan.of(step).isEmpty()) {
      if (!(step instanceof Filter || step instanceof Project || step instanceof Aggregate)) {
        return Optional.empty();
      }
      steps.add(0, step);
      step = step.children().get(0);
    }
    return Optional.of(new Pipeline(node, FilteredScan.of(step).orElseThrow(), steps, top));
  }

  /** The node as a pipeline that its source might be given. A projection alone is not worth one. */
  static Optional<Pipeline> candidate(PlanNode node, Planning planning) {
    return Optional.of(node)
        .filter(plan -> !(plan instanceof Project))
        .flatMap(Pipeline::of)
        .filter(pipeline -> TableScanner.anyUsesKeys(node))
        // A pipeline is one request, which cannot share a snapshot with another.
        .filter(pipeline -> !planning.isReread(pipeline.scan.scan()))
        .filter(pipeline -> !planning.isNotPushed(pipeline.scan.scan(), WORK));
  }

  /** The aggregate that reads the scan's rows, if there is one. */
  Optional<Aggregate> firstAggregate() {
    return steps.stream()
        .filter(Aggregate.class::isInstance)
        .map(Aggregate.class::cast)
        .findFirst();
  }

  List<SortKey> order() {
    return top.map(TopN::order).orElse(List.of());
  }

  /** Whether the scan's conditions only test single columns against constants. */
  boolean hasSimpleConditions() {
    return scan.conditions().stream().allMatch(Pipeline::isSimple);
  }

  boolean isAccepted(Set<Symbol> wanted, Planning planning) {
    return Offers.accepts(scan, columnsRead(wanted), work(wanted), planning);
  }

  /** Whether the result is rows of the table, which no join keys narrow. */
  boolean returnsUnjoinedRows() {
    return firstAggregate().isEmpty()
        && scan.conditions().stream().noneMatch(KeyFilter.class::isInstance);
  }

  /** Plans the node as this pipeline, if that is worth it. */
  Staged<Decision> planIf(Staged<Boolean> isWorthIt, Set<Symbol> wanted, Planning planning) {
    return isWorthIt.then(
        holds ->
            holds
                ? attempt(wanted, planning).then(outcome -> orLater(outcome, wanted, planning))
                : Decision.pass());
  }

  /** Runs the pipeline as a stage. It declines if the source gives up. */
  Staged<Decision> attempt(Set<Symbol> wanted, Planning planning) {
    return Offers.offer(scan, columnsRead(wanted), work(wanted), planning)
        .then(
            offer ->
                offer instanceof Decision.Planned read
                    ? planning.attempt(node, read.plan(), "")
                    : Staged.done(offer));
  }

  /** Leaves a failed attempt to the later strategies. No part of it is tried as a pipeline. */
  Staged<Decision> orLater(Decision outcome, Set<Symbol> wanted, Planning planning) {
    return outcome instanceof Decision.Refused refused
        ? Decision.of(
            planning.notPushing(scan.scan(), WORK, refused.reason()).planWithLater(node, wanted))
        : Staged.done(outcome);
  }

  /** The work that gives the wanted columns of the plan. Ties go by them, as in the engine. */
  private Work.Pipeline work(Set<Symbol> wanted) {
    List<Symbol> outputs = node.outputs().stream().filter(wanted::contains).toList();
    return new Work.Pipeline(
        steps,
        outputs,
        order().isEmpty() ? List.of() : top.orElseThrow().withTiesBroken(wanted),
        top.map(first -> first.limit().count()).orElse(Limit.ALL),
        top.map(first -> first.limit().offset()).orElse(0L));
  }

  /** The columns that the work reads, of the scan and of its own steps. */
  private Set<Symbol> columnsRead(Set<Symbol> wanted) {
    List<Expr> read = new ArrayList<>(Items.map(order(), SortKey::expr));
    steps.forEach(step -> read.addAll(step.expressions()));
    return Exprs.symbols(read, wanted);
  }

  /** The rest of the plan in the engine, over the rows of the first step. */
  PhysicalPlan afterFirstStep(PhysicalPlan rows, Set<Symbol> wanted) {
    PhysicalPlan plan = rows;
    for (PlanNode step : steps.subList(1, steps.size())) {
      if (step instanceof Filter filter) {
        plan = new PhysicalPlan.FilterExec(plan, filter.condition());
      } else if (step instanceof Aggregate aggregate) {
        plan = new PhysicalPlan.AggregateExec(plan, aggregate.keys(), aggregate.calls());
      } else {
        plan = new PhysicalPlan.ProjectExec(plan, ((Project) step).assignments());
      }
    }
    if (!order().isEmpty()) {
      plan =
          new PhysicalPlan.SortExec(
              plan, order(), work(wanted).outputs(), top.orElseThrow().count());
    }
    return top.isPresent() ? top.get().cut(plan) : plan;
  }

  static boolean isAtom(Expr value) {
    return value instanceof Symbol || value instanceof Literal;
  }

  private static boolean isSimple(Expr condition) {
    if (condition instanceof And || condition instanceof Or || condition instanceof Not) {
      return condition.children().stream().allMatch(Pipeline::isSimple);
    }
    return !(condition instanceof Call)
        && condition.children().stream().allMatch(Pipeline::isAtom)
        && Exprs.symbols(condition).size() <= 1;
  }
}
