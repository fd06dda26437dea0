package io.flatql.engine.adaptive.pipeline;

import io.flatql.engine.adaptive.aggregate.AggregateInSource;
import io.flatql.engine.adaptive.aggregate.AttemptInSource;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Has a source run an aggregate as a pipeline, where a partial aggregate would fetch many groups
 * for a small answer:
 *
 * <ul>
 *   <li>under a top-N, a HAVING or a second aggregate;
 *   <li>if it would also be grouped by columns with many values, as {@code sum(a * b)} and {@code
 *       count(DISTINCT a)} would.
 * </ul>
 */
public final class GroupsInPipeline implements Strategy {
  private static final Set<BuiltIn> SIMPLE_MEASURES =
      EnumSet.of(BuiltIn.COUNT, BuiltIn.SUM, BuiltIn.AVG, BuiltIn.MIN, BuiltIn.MAX);

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    Pipeline pipeline = Pipeline.candidate(node, planning).orElse(null);
    Aggregate aggregate = pipeline == null ? null : pipeline.firstAggregate().orElse(null);
    if (pipeline == null || aggregate == null) {
      return Decision.pass();
    }
    if (node.equals(aggregate)) {
      return pipeline.hasSimpleConditions() && isSimple(aggregate)
          ? Decision.pass()
          : planAlone(pipeline, aggregate, wanted, planning);
    }
    // Estimates, and the one row of an aggregate without keys, are as cheap with the steps left
    // out.
    if (aggregate.keys().isEmpty()
        || aggregate.calls().values().stream().anyMatch(call -> call.has(Trait.ESTIMATE))
        || !pipeline.isAccepted(wanted, planning)) {
      return Decision.pass();
    }
    return provenTopGroups(pipeline, aggregate, wanted, planning)
        .then(
            proven ->
                proven.or(
                    () ->
                        pipeline.planIf(
                            fetchesMuch(
                                pipeline, keysOfGroups(pipeline, aggregate, planning), planning),
                            wanted,
                            planning)));
  }

  /** A source's proof that it has the top groups is faster than a pipeline, where it holds. */
  private static Staged<Decision> provenTopGroups(
      Pipeline pipeline, Aggregate aggregate, Set<Symbol> wanted, Planning planning) {
    return planning.demand(aggregate).isEmpty() || !pipeline.steps().get(0).equals(aggregate)
        ? Decision.pass()
        : new AttemptInSource(true)
            .plan(aggregate, Set.copyOf(aggregate.outputs()), planning)
            .map(groups -> groups.map(rows -> pipeline.afterFirstStep(rows, wanted)));
  }

  private static Staged<Decision> planAlone(
      Pipeline pipeline, Aggregate aggregate, Set<Symbol> wanted, Planning planning) {
    Optional<List<Expr>> keys = keysOfGroups(pipeline, aggregate, planning);
    if (keys.isPresent()
        && addedColumns(keys.get(), aggregate).isEmpty()
        && keys.get().stream().noneMatch(PipelineCosts::recurs)) {
      return Decision.pass();
    }
    if (pipeline.isAccepted(wanted, planning)) {
      return pipeline.planIf(fetchesMuch(pipeline, keys, planning), wanted, planning);
    }
    return pipeline.steps().size() == 1
        ? planPartial(pipeline, aggregate, keys, wanted, planning)
        : Decision.pass();
  }

  /** Groups by the columns of what the source cannot compute, and finishes in the engine. */
  private static Staged<Decision> planPartial(
      Pipeline whole,
      Aggregate aggregate,
      Optional<List<Expr>> keys,
      Set<Symbol> wanted,
      Planning planning) {
    Scan scan = whole.scan().scan();
    List<Expr> unpushed =
        whole.scan().conditions().stream()
            .filter(condition -> !(condition instanceof KeyFilter))
            .filter(condition -> !isAccepted(new Filter(scan, condition), Set.of(), planning))
            .toList();
    PartialStep step = PartialStep.of(value -> computes(scan, value, planning));
    PartialAggregate partial =
        PartialAggregate.of(aggregate, scan.outputs(), unpushed, false, step, planning.functions())
            .orElse(null);
    if (partial == null || unpushed.stream().anyMatch(Exprs::isVolatile)) {
      return Decision.pass();
    }
    List<Expr> pushed = whole.scan().only(condition -> !unpushed.contains(condition)).conditions();
    Aggregate groups = partial.partial(Filter.of(scan, pushed));
    Pipeline first = Pipeline.of(groups).orElseThrow();
    Set<Symbol> results = Set.copyOf(groups.outputs());
    if (!first.isAccepted(results, planning)) {
      return Decision.pass();
    }
    List<Expr> added = addedColumns(groups.keys().values(), aggregate);
    return Staged.all(
            List.of(
                fetchesMuch(whole, keys, planning),
                PipelineCosts.hasManyGroups(scan, added, planning)))
        .then(
            many ->
                !many.get(0) || many.get(1)
                    ? Decision.pass()
                    : first
                        .attempt(results, planning)
                        .map(
                            outcome ->
                                outcome.map(
                                    rows -> AggregateInSource.finish(partial, rows, unpushed)))
                        .then(outcome -> whole.orLater(outcome, wanted, planning)));
  }

  /** The keys of a partial aggregate in the source; empty if the rows would be fetched. */
  private static Optional<List<Expr>> keysOfGroups(
      Pipeline pipeline, Aggregate aggregate, Planning planning) {
    return pipeline.steps().get(0).equals(aggregate)
        ? AggregateInSource.keysOfGroups(aggregate, pipeline.scan(), planning)
        : Optional.empty();
  }

  private static Staged<Boolean> fetchesMuch(
      Pipeline pipeline, Optional<List<Expr>> keys, Planning planning) {
    Scan scan = pipeline.scan().scan();
    return keys.map(finer -> PipelineCosts.hasManyGroups(scan, finer, planning))
        .orElseGet(() -> PipelineCosts.hasManyRows(scan, planning));
  }

  /** The keys that are columns, and that the aggregate itself does not group by. */
  private static List<Expr> addedColumns(Collection<Expr> keys, Aggregate aggregate) {
    return keys.stream()
        .filter(key -> key instanceof Symbol && !aggregate.keys().containsValue(key))
        .toList();
  }

  private static boolean computes(Scan scan, Expr value, Planning planning) {
    Symbol result = new Symbol("value", value.type());
    return isAccepted(new Project(scan, Map.of(result, value)), Set.of(result), planning);
  }

  private static boolean isAccepted(PlanNode node, Set<Symbol> wanted, Planning planning) {
    return Pipeline.of(node).orElseThrow().isAccepted(wanted, planning);
  }

  /** Whether any source is best given the aggregate as it is, so that none need be asked. */
  private static boolean isSimple(Aggregate aggregate) {
    return aggregate.expressions().stream().allMatch(Pipeline::isAtom)
        && aggregate.calls().values().stream()
            .allMatch(
                call ->
                    !call.distinct()
                        && !call.type().isTextual()
                        && SIMPLE_MEASURES.contains(call.handle().builtIn()));
  }
}
