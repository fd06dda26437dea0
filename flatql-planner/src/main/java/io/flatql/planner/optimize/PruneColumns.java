package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Drops the columns, aggregates, windows and lookups that nothing above reads. */
final class PruneColumns {
  private PruneColumns() {}

  static PlanWithOutputs apply(PlanWithOutputs relation) {
    return relation.withPlan(prune(relation.plan(), new HashSet<>(relation.columns())));
  }

  private static PlanNode prune(PlanNode plan, Set<Symbol> wanted) {
    if (plan instanceof Window window && Collections.disjoint(window.calls().keySet(), wanted)) {
      return prune(window.input(), wanted);
    }
    if (plan instanceof LogicalJoin join
        && Collections.disjoint(join.right().outputs(), wanted)
        && join.isLookup()) {
      return prune(join.left(), wanted);
    }
    PlanNode narrowed = narrow(plan, wanted);
    Set<Symbol> below = Plans.symbolsRead(narrowed);
    below.addAll(wanted);
    return narrowed.mapChildren(child -> prune(child, below));
  }

  private static PlanNode narrow(PlanNode plan, Set<Symbol> wanted) {
    if (plan instanceof Scan scan) {
      return new Scan(scan.table(), scan.alias(), only(scan.columns(), wanted));
    }
    if (plan instanceof Project project) {
      return new Project(project.input(), only(project.assignments(), wanted));
    }
    if (plan instanceof Aggregate aggregate) {
      Map<Symbol, AggregateCall> calls = only(aggregate.calls(), wanted);
      return calls.isEmpty() && aggregate.keys().isEmpty()
          ? Values.ONE_ROW
          : new Aggregate(aggregate.input(), aggregate.keys(), calls);
    }
    if (plan instanceof Window window) {
      return new Window(
          window.input(), window.partition(), window.order(), only(window.calls(), wanted));
    }
    if (plan instanceof Unnest unnest && !wanted.contains(unnest.ordinal())) {
      return new Unnest(unnest.input(), unnest.lists(), null);
    }
    if (plan instanceof Union union) {
      List<Integer> kept =
          IntStream.range(0, union.outputs().size())
              .filter(i -> wanted.contains(union.outputs().get(i)))
              .boxed()
              .toList();
      return new Union(
          at(union.outputs(), kept),
          Items.map(
              union.branches(),
              branch -> new PlanWithOutputs(branch.plan(), at(branch.columns(), kept))));
    }
    return plan;
  }

  private static List<Symbol> at(List<Symbol> symbols, List<Integer> positions) {
    return positions.stream().map(symbols::get).toList();
  }

  private static <T> Map<Symbol, T> only(Map<Symbol, T> definitions, Set<Symbol> wanted) {
    Map<Symbol, T> kept = new LinkedHashMap<>(definitions);
    kept.keySet().retainAll(wanted);
    return kept;
  }
}
