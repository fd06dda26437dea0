package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.aggregate.PartialAggregate;
import io.flatql.planner.aggregate.PartialStep;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Window;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Eager aggregation: a large table under joins and an aggregate is first grouped by what they read
 * of it, such as a join key and a day.
 */
public final class AggregateBeforeJoins implements Strategy {
  /** The joins may drop rows, so the partial step computes only what cannot fail for them. */
  private static final PartialStep BELOW_JOINS = PartialStep.of(Fallibility::cannotFail);

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate)
        || FilteredScan.of(aggregate.input()).isPresent()
        || !TableScanner.anyUsesKeys(node)) {
      return Decision.pass();
    }
    List<JoinPath> paths = JoinPath.in(aggregate.input());
    if (paths.stream().noneMatch(AggregateBeforeJoins::passesGroups)) {
      return Decision.pass();
    }
    List<PlanNode> tables = Items.map(paths, JoinPath::node);
    long page = planning.costs().pageRows();
    // A guess that the tables are small is not trusted, since it could cost a read of all their
    // rows.
    return Estimates.guess(tables, planning)
        .filter(rows -> Collections.max(rows) > page)
        .map(Staged::done)
        .orElseGet(() -> Estimates.rows(tables, planning))
        .then(
            rows ->
                Collections.max(rows) <= page
                    ? Decision.decline("the rows fit in one request")
                    : groupLargest(
                        aggregate, paths.get(rows.indexOf(Collections.max(rows))), rows, planning));
  }

  private static boolean passesGroups(JoinPath path) {
    return path.above().stream()
        .noneMatch(
            step -> step instanceof Project || step instanceof Unnest || step instanceof Window);
  }

  private static Staged<Decision> groupLargest(
      Aggregate aggregate, JoinPath facts, List<Long> rows, Planning planning) {
    if (!passesGroups(facts) || !TableScanner.anyUsesKeys(facts.node())) {
      return Decision.pass();
    }
    List<Expr> between =
        facts.above().stream().flatMap(step -> step.expressions().stream()).toList();
    PartialAggregate partial =
        PartialAggregate.of(
                aggregate,
                facts.node().outputs(),
                between,
                facts.nullable(),
                BELOW_JOINS,
                planning.functions())
            .orElse(null);
    if (partial == null) {
      return Decision.decline("it cannot be computed from counts, sums, minima and maxima");
    }
    Collection<Expr> keys = partial.partialKeys().values();
    if (keys.isEmpty()) {
      return Decision.pass();
    }
    List<Symbol> columns =
        keys.stream().filter(Symbol.class::isInstance).map(Symbol.class::cast).toList();
    Work byColumns = new Work.Groups(Plans.zip(columns, columns), Map.of());
    if (!Offers.accepts(
        new FilteredScan(facts.scan().scan(), List.of()),
        Set.copyOf(columns),
        byColumns,
        planning)) {
      return Decision.decline("the cluster cannot group by " + Items.join(columns, " and "));
    }
    Scan table = facts.scan().scan();
    PlanNode joined = facts.replacedBy(partial.partial(facts.node()), partial::overPartial);
    Supplier<Staged<Decision>> grouped =
        () ->
            Decision.of(
                FinalStep.plan(
                    partial.finish(joined),
                    planning.noting(
                        table, table.table().name() + " was aggregated before the join")));
    return columns.isEmpty() || (columns.size() == 1 && othersAreSmaller(rows))
        ? grouped.get()
        : GroupCosts.ifFewGroups(facts.scan(), columns, planning, grouped);
  }

  /**
   * Whether the other tables are so much smaller that the join fetches them first. Their keys then
   * limit the number of groups, which need not be counted.
   */
  private static boolean othersAreSmaller(List<Long> rows) {
    List<Long> ascending = rows.stream().sorted().toList();
    return rows.size() == 1
        || ascending.get(rows.size() - 2) <= Estimates.shrunk(ascending.get(rows.size() - 1));
  }
}
