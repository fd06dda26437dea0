package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.collect.Items;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Lines up the first reads of plans that read the same table, such as a page and its facets. Reads
 * that are opened together share a round trip, and a source may answer them with one request.
 */
public final class SameStage {
  private static final String PURPOSE = "read beside the table's other reads";

  private SameStage() {}

  /** The plans of the nodes, where each of the parts is on its way to one. */
  public static Staged<List<PhysicalPlan>> plans(
      List<PlanNode> nodes, List<Staged<PhysicalPlan>> parts, Planning planning) {
    return planning.pushdown() && shareTable(nodes)
        ? align(nodes, parts, planning)
        : Staged.all(parts);
  }

  private static boolean shareTable(List<PlanNode> nodes) {
    Set<Table> common = new HashSet<>(tables(nodes.get(0)));
    nodes.forEach(node -> common.retainAll(tables(node)));
    return !common.isEmpty();
  }

  private static List<Table> tables(PlanNode node) {
    return Plans.find(node, Scan.class).stream()
        .filter(TableScanner::anyUsesKeys)
        .map(Scan::table)
        .toList();
  }

  /** Estimates come first. Then, if one part needs a stage, the others' summaries join it. */
  private static Staged<List<PhysicalPlan>> align(
      List<PlanNode> nodes, List<Staged<PhysicalPlan>> parts, Planning planning) {
    List<Question<?>> estimates = new ArrayList<>();
    parts.stream()
        .filter(SameStage::onlyEstimates)
        .forEach(part -> estimates.addAll(((Staged.Waiting<PhysicalPlan>) part).questions()));
    if (!estimates.isEmpty()) {
      return new Staged.Waiting<>(
          estimates,
          () ->
              align(
                  nodes,
                  Items.map(
                      parts,
                      part ->
                          onlyEstimates(part)
                              ? ((Staged.Waiting<PhysicalPlan>) part).rest().get()
                              : part),
                  planning));
    }
    if (parts.stream().allMatch(Staged.Done.class::isInstance)) {
      return Staged.all(parts);
    }
    return Staged.all(
        IntStream.range(0, parts.size())
            .mapToObj(i -> asStage(nodes.get(i), parts.get(i), planning))
            .toList());
  }

  private static boolean onlyEstimates(Staged<PhysicalPlan> part) {
    return part instanceof Staged.Waiting<PhysicalPlan> waiting
        && waiting.questions().stream()
            .noneMatch(
                question ->
                    question instanceof Question.Materialise
                        || question instanceof Question.Attempt);
  }

  private static Staged<PhysicalPlan> asStage(
      PlanNode node, Staged<PhysicalPlan> part, Planning planning) {
    return part instanceof Staged.Done<PhysicalPlan> done && !done.value().readsAllRows()
        ? planning
            .fetch(node, done.value(), PURPOSE)
            .map(rows -> new PhysicalPlan.StageScan(rows.node(), true))
        : part;
  }
}
