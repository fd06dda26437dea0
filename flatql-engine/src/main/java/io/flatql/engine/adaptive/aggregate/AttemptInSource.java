package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.StructMembers;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Unnest;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Offers a source an aggregate that it may give up on: one with estimates, one of whose groups only
 * a few are of use, or one over the elements of a list. It runs as a stage, and if the source does
 * give up, the later strategies plan the aggregate exactly and whole.
 */
public final class AttemptInSource implements Strategy {
  /**
   * The rows of an aggregate: a table's, or one for each element of a list in them.
   *
   * @param conditions those that read the element
   */
  private record Input(FilteredScan scan, Optional<Work.Elements> elements, List<Expr> conditions) {
    static Optional<Input> of(PlanNode node) {
      Optional<FilteredScan> scan = FilteredScan.of(node);
      if (scan.isPresent()) {
        return Optional.of(new Input(scan.get(), Optional.empty(), List.of()));
      }
      List<Expr> conditions =
          node instanceof Filter filter ? Exprs.conjuncts(filter.condition()) : List.of();
      PlanNode below = conditions.isEmpty() ? node : node.children().get(0);
      if (!(below instanceof Unnest unnest)
          || unnest.lists().size() != 1
          || unnest.ordinal() != null) {
        return Optional.empty();
      }
      Symbol element = unnest.lists().keySet().iterator().next();
      Expr list = unnest.lists().values().iterator().next();
      boolean isSet = list instanceof Call call && call.is(BuiltIn.LIST_DISTINCT);
      if (!((isSet ? list.children().get(0) : list) instanceof Symbol column)) {
        return Optional.empty();
      }
      Work.Elements elements = new Work.Elements(element, column, isSet, Map.of());
      return FilteredScan.of(unnest.input())
          .map(table -> new Input(table, Optional.of(elements), conditions));
    }

    /**
     * A test of the element also reaches the table, as a test of some element. It only saves work,
     * and so is left out where the source would have to fetch rows to check it.
     */
    Input withoutRepeatedTests(Planning planning) {
      Set<Expr> inexact = planning.prepare(scan, List.of()).remainder().keySet();
      return new Input(
          scan.only(test -> !(inexact.contains(test) && followsFromConditions(test))),
          elements,
          conditions);
    }

    private boolean followsFromConditions(Expr test) {
      Work.Elements list = elements.orElseThrow();
      return test instanceof AnyElement any
          && any.list().equals(list.list())
          && conditions.containsAll(
              Exprs.conjuncts(Exprs.replace(any.test(), Map.of(any.element(), list.element()))));
    }
  }

  private final boolean hasPipeline;

  /**
   * Prepares the strategy.
   *
   * @param hasPipeline whether the caller has a pipeline to run if the source gives up
   */
  public AttemptInSource(boolean hasPipeline) {
    this.hasPipeline = hasPipeline;
  }

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || !TableScanner.anyUsesKeys(node)) {
      return Decision.pass();
    }
    Input input = Input.of(aggregate.input()).orElse(null);
    // Join keys may come in batches, and may let other rows through.
    if (input == null || input.scan().conditions().stream().anyMatch(KeyFilter.class::isInstance)) {
      return Decision.pass();
    }
    if (input.elements().isPresent()) {
      return overElements(aggregate, input.withoutRepeatedTests(planning), planning);
    }
    Staged<Decision> estimated = estimate(aggregate, input, planning);
    Optional<GroupDemand> demand = planning.demand(aggregate);
    return demand.isEmpty()
        ? estimated
        : estimated.then(
            first -> first.or(() -> attempt(aggregate, input, Map.of(), demand, planning)));
  }

  /** To a source, each member of a struct element is a column. */
  private Staged<Decision> overElements(Aggregate aggregate, Input input, Planning planning) {
    Work.Elements list = input.elements().orElseThrow();
    StructMembers members = new StructMembers(list.element(), list.list().name());
    Aggregate ofMembers = (Aggregate) aggregate.mapExpressions(members::replaceIn);
    List<Expr> conditions = Items.map(input.conditions(), members::replaceIn);
    Work.Elements elements =
        new Work.Elements(list.element(), list.list(), list.isSet(), members.symbols());
    return attempt(
        ofMembers,
        new Input(input.scan(), Optional.of(elements), conditions),
        Map.of(),
        Optional.empty(),
        planning);
  }

  /**
   * Estimates cannot be merged, so each group must come as one row, whose estimate is passed on.
   */
  private Staged<Decision> estimate(Aggregate aggregate, Input input, Planning planning) {
    Map<Symbol, AggregateCall> estimates = new LinkedHashMap<>();
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>(aggregate.calls());
    calls.replaceAll(
        (result, call) -> {
          if (!call.has(Trait.ESTIMATE)) {
            return call;
          }
          Symbol estimate = new Symbol(call.toString(), call.type());
          estimates.put(estimate, call);
          return planning.functions().aggregate(BuiltIn.MAX, List.of(estimate));
        });
    Map<Symbol, Expr> results = new LinkedHashMap<>();
    for (Symbol output : aggregate.outputs()) {
      AggregateCall call = aggregate.calls().get(output);
      boolean counts = call != null && call.is(BuiltIn.COUNT);
      results.put(output, counts ? new Coalesce(List.of(output, Literal.of(0))) : output);
    }
    Aggregate passingOn = new Aggregate(aggregate.input(), aggregate.keys(), calls);
    return estimates.isEmpty()
        ? Decision.pass()
        : attempt(passingOn, input, estimates, Optional.empty(), planning)
            .map(groups -> groups.map(rows -> new PhysicalPlan.ProjectExec(rows, results)));
  }

  private Staged<Decision> attempt(
      Aggregate aggregate,
      Input input,
      Map<Symbol, AggregateCall> estimates,
      Optional<GroupDemand> demand,
      Planning planning) {
    List<Symbol> element = input.elements().map(Work.Elements::element).stream().toList();
    List<Symbol> members =
        input.elements().stream().flatMap(list -> list.members().values().stream()).toList();
    List<Symbol> columns =
        Items.concat(input.scan().scan().outputs(), Items.concat(element, members));
    PartialAggregate partial =
        PartialAggregate.of(
                aggregate,
                columns,
                input.conditions(),
                false,
                members.isEmpty() ? new Step(element) : stepOverMembers(input, planning),
                planning.functions())
            .filter(
                split ->
                    estimates.isEmpty()
                        || aggregate.keys().values().containsAll(split.partialKeys().values()))
            .orElse(null);
    if (partial == null) {
      return Decision.pass();
    }
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>(partial.partialCalls());
    calls.putAll(estimates);
    Work.Groups work = new Work.Groups(partial.partialKeys(), calls, demand, input.elements());
    Set<Symbol> read = Exprs.symbols(input.conditions(), Plans.symbolsRead(aggregate));
    estimates.values().forEach(call -> read.addAll(Exprs.symbols(call.inputs())));
    input.elements().ifPresent(elements -> read.add(elements.list()));
    Aggregate meaning = new Aggregate(aggregate.input(), work.keys(), calls);
    return Offers.offer(input.scan(), read, hasPipeline ? work.beforePipeline() : work, planning)
        .then(
            offer ->
                offer instanceof Decision.Planned planned
                    ? planning.attempt(meaning, planned.plan(), "")
                    : input.elements().isPresent() ? Staged.done(offer) : Decision.pass())
        .map(
            groups ->
                groups.map(rows -> AggregateInSource.finish(partial, rows, input.conditions())));
  }

  /** The groups include elements that fail a condition, for which nothing may fail to compute. */
  private static PartialStep stepOverMembers(Input input, Planning planning) {
    TableScan table =
        planning.prepare(input.scan(), List.of(input.elements().orElseThrow().list()));
    return new AggregateInSource.SourceStep(
        work ->
            (input.conditions().isEmpty() || AggregateInSource.cannotFail(work))
                && table.offer(
                        new Work.Groups(
                            work.keys(), work.calls(), Optional.empty(), input.elements()))
                    instanceof PushdownResult.Read);
  }

  /** A source is offered everything as it is written, but can only group by an element. */
  private record Step(List<Symbol> element) implements PartialStep {
    @Override
    public boolean groupsBy(Expr key) {
      return Collections.disjoint(Exprs.symbols(key), element);
    }

    @Override
    public boolean computes(AggregateCall call) {
      return Collections.disjoint(Exprs.symbols(call.inputs()), element);
    }

    @Override
    public boolean prefersColumns() {
      return true;
    }
  }
}
