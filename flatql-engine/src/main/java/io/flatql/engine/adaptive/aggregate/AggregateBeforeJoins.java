package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Unnest;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Eager aggregation: a large table that is only counted or summed above joins is first grouped by
 * the columns that the joins and the aggregate read.
 */
public final class AggregateBeforeJoins implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || FilteredScan.of(aggregate.input()).isPresent()) {
      return Decision.pass();
    }
    List<JoinPath> paths = JoinPath.in(aggregate.input());
    List<Optional<PartialAggregate>> partials =
        Items.map(paths, (JoinPath path) -> partial(aggregate, path, planning));
    if (partials.stream().allMatch(Optional::isEmpty)) {
      return Decision.pass();
    }
    return Estimates.rows(Items.map(paths, JoinPath::node), planning)
        .then(
            rows -> {
              long most = Collections.max(rows);
              JoinPath facts = paths.get(rows.indexOf(most));
              PartialAggregate partial = partials.get(rows.indexOf(most)).orElse(null);
              if (partial == null) {
                return Decision.decline("it reads more than the largest of the joined tables");
              }
              if (most <= planning.costs().pageRows()) {
                return Decision.decline("the rows fit in one request");
              }
              List<Symbol> keys =
                  facts.columnsRead(
                      Items.concat(aggregate.keys().values(), partial.untouchedInputs()));
              if (keys.isEmpty()) {
                return Decision.pass();
              }
              Supplier<Staged<Decision>> grouped =
                  () -> groupFirst(aggregate, facts, partial, keys, planning);
              return keys.size() == 1 && othersAreSmaller(rows, planning.costs())
                  ? grouped.get()
                  : GroupCosts.ifFewGroups(facts.scan(), keys, planning, grouped);
            });
  }

  private static Optional<PartialAggregate> partial(
      Aggregate aggregate, JoinPath path, Planning planning) {
    return path.above().stream().anyMatch(step -> step instanceof Project || step instanceof Unnest)
        ? Optional.empty()
        : PartialAggregate.of(
            aggregate, path.node().outputs(), path.nullable(), planning.functions());
  }

  /**
   * Facts that are joined on one key are taken to have no more keys than the other table has rows.
   */
  private static boolean othersAreSmaller(List<Long> rows, CostModel costs) {
    List<Long> ascending = rows.stream().sorted().toList();
    return rows.size() > 1
        && costs.groups((double) ascending.get(rows.size() - 2))
            <= costs.rows((double) ascending.get(rows.size() - 1));
  }

  private static Staged<Decision> groupFirst(
      Aggregate aggregate,
      JoinPath facts,
      PartialAggregate partial,
      List<Symbol> keys,
      Planning planning) {
    Scan table = facts.scan().scan();
    PlanNode joined =
        facts.replacedBy(
            new Aggregate(facts.node(), Plans.zip(keys, keys), partial.partialCalls()));
    return Decision.of(
        planning
            .noting(table, table.table().name() + " was aggregated before the join")
            .inEngine(
                new Work.Groups(aggregate.keys(), aggregate.calls()).toString(),
                "it aggregates joined rows")
            .planInput(new Aggregate(joined, aggregate.keys(), partial.finalCalls()), Set.of())
            .map(rows -> partial.finish(rows, aggregate.keys())));
  }
}
