package io.flatql.es.read;

import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.Work;
import io.flatql.es.read.buckets.BucketPlan;
import io.flatql.es.read.buckets.BucketRead;
import io.flatql.es.read.buckets.NestedLevel;
import io.flatql.es.read.buckets.OneRequestRead;
import io.flatql.es.read.buckets.TopGroupsRead;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Chooses how each group of indices computes its share of an aggregate. */
final class AggregateChooser {
  private final Work.Groups work;
  private final Consumer<String> refusal;

  /**
   * Prepares to choose.
   *
   * @param refusal is told the reason if the work is declined
   */
  AggregateChooser(Work.Groups work, Consumer<String> refusal) {
    this.work = work;
    this.refusal = refusal;
  }

  /** A group of indices that cannot aggregate is fetched, provided that another can. */
  List<GroupRead> choose(List<GroupScan> groups) {
    // Each group of indices holds only part of a measure, but knows its own first keys.
    boolean needsOneGroup =
        work.hasEstimates()
            || work.demand()
                .filter(demand -> !(demand instanceof GroupDemand.FirstByKeys))
                .isPresent();
    if (needsOneGroup && groups.size() > 1) {
      refusal.accept("the indices map the columns differently");
      return List.of();
    }
    List<GroupRead> reads = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (GroupScan group : groups) {
      reads.add(
          aggregated(group, reasons::add)
              .orElseGet(() -> fetched(group, reasons.get(reasons.size() - 1))));
    }
    if (!reasons.isEmpty() && (reasons.size() == groups.size() || work.elements().isPresent())) {
      refusal.accept(reasons.get(0));
    }
    return reads;
  }

  private Optional<GroupRead> aggregated(GroupScan group, Consumer<String> obstacle) {
    if (work.elements().filter(list -> list.element().type() instanceof StructType).isEmpty()) {
      boolean hasNoParts = work.hasEstimates() || work.elements().isPresent();
      return BucketPlan.of(group, work, obstacle)
          .map(plan -> hasNoParts ? inOneRequest(plan, Optional.empty()) : inParts(plan));
    }
    Optional<NestedLevel> level = NestedLevel.of(group, work);
    if (level.isEmpty()) {
      obstacle.accept(
          "the cluster aggregates objects only if they are nested, and only by their own members");
    }
    return level.map(nested -> inOneRequest(nested.objects(), level));
  }

  private GroupRead inOneRequest(BucketPlan plan, Optional<NestedLevel> level) {
    if (OneRequestRead.hasGivenUp(plan)) {
      refusal.accept("the cluster could not compute it exactly in one request a moment ago");
    }
    return new GroupRead(
        () -> OneRequestRead.start(plan, level), () -> OneRequestRead.describe(plan, level));
  }

  private GroupRead inParts(BucketPlan plan) {
    Function<GroupScan, Operator> rows = part -> OneRowGroups.read(part, work);
    Runnable describer = () -> new BucketRead(plan, rows).describe();
    GroupDemand demand = work.demand().orElse(null);
    if (demand == null) {
      return new GroupRead(() -> new BucketRead(plan, rows).start(), describer);
    }
    if (!TopGroupsRead.isWorthTrying(plan, demand)) {
      refusal.accept("the cluster cannot prove the " + demand);
    }
    return new GroupRead(() -> TopGroupsRead.start(plan, demand, rows), describer);
  }

  private GroupRead fetched(GroupScan group, String reason) {
    String share = work + " in " + group.query().group().names().get(0);
    Runnable describer = () -> group.searches().trace().addNotPushed(share, reason);
    return new GroupRead(
        () -> {
          describer.run();
          return OneRowGroups.read(group, work);
        },
        describer,
        true);
  }
}
