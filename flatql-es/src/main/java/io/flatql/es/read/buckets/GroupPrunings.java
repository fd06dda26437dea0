package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.Work;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the {@link GroupPruning}s that suit an aggregate, from the cheapest to the dearest. */
final class GroupPrunings {
  /** How many times the wanted groups a small and a large ranking return. */
  private static final int SMALL_FACTOR = 4;

  private static final int LARGE_FACTOR = 64;

  /** How many times those groups each shard sends, so that the winners' counts are whole. */
  private static final int SHARD_FACTOR = 16;

  /** A longer list gets a smaller factor, as each bucket costs a shard some microseconds. */
  private static final int LONGEST_GENEROUS_LIST = 64;

  /** Even one wanted group gets a ranking as long as that for this many. */
  private static final int FEWEST_WANTED = 10;

  /** A HAVING is taken to want this share of a page. */
  private static final int HAVING_PER_PAGE = 64;

  /** The types whose keys are equal, and ordered, just as their cells are. */
  private static final Set<FieldType> PLAIN_KEYS =
      EnumSet.of(
          FieldType.KEYWORD,
          FieldType.FLATTENED_KEY,
          FieldType.IP,
          FieldType.BYTE,
          FieldType.SHORT,
          FieldType.INTEGER,
          FieldType.LONG,
          FieldType.BOOLEAN,
          FieldType.DATE);

  private final BucketPlan plan;
  private final GroupSizer sizer;

  GroupPrunings(BucketPlan plan, GroupSizer sizer) {
    this.plan = plan;
    this.sizer = sizer;
  }

  List<GroupPruning> of(GroupDemand demand) {

    if (demand instanceof GroupDemand.Any any) {
      return firstKeys(Items.map(any.keys(), SortKey::ascending), any.limit())
          .map(
              keys ->
                  List.<GroupPruning>of(
                      new GroupPruning.SampledKeys(keys), new GroupPruning.Direct(keys)))
          .orElse(List.of());
    }
    if (demand instanceof GroupDemand.FirstByKeys first) {
      return firstKeys(first.order(), first.limit()).stream()
          .<GroupPruning>map(GroupPruning.Direct::new)
          .toList();
    }
    BucketOrder ranking = plan.ranking().orElse(null);
    if (ranking == null || (plan.work().hasPipeline() && !isQuick(ranking))) {
      return List.of();
    }
    GroupDemand.ByMeasure byMeasure = (GroupDemand.ByMeasure) demand;
    boolean isOneKey =
        plan.dimensions().size() == 1
            && !byMeasure.measure().distinct()
            && demand.keys().stream().anyMatch(key -> position(key) == 0);
    List<GroupPruning> shortcuts = new ArrayList<>();
    if (isOneKey) {
      rankings(byMeasure, ranking, false)
          .forEach(next -> shortcuts.add(new GroupPruning.Direct(next)));
    }
    // One key's sums are known only where no shard cut its list, which a direct ranking shows too.
    if (ranking.onlyFallsWithFewerRows() && !(isOneKey && ranking.part() == Metric.Part.SUM)) {
      shortcuts.addAll(heavyValues(byMeasure, ranking));
    }
    return shortcuts;
  }

  /**
   * Whether a ranking can beat a pipeline. The shards must be able to cut their lists short, and
   * must not fetch a hit for each bucket.
   */
  private boolean isQuick(BucketOrder ranking) {
    return ranking.boundsErrors() && plan.metrics().stream().noneMatch(Metric::fetchesHit);
  }

  /** The first groups in the order, if it tells all the buckets apart. */
  private Optional<BucketLayout> firstKeys(List<SortKey> order, long limit) {
    Map<Integer, BucketLayout.Level> levels = new LinkedHashMap<>();
    for (SortKey key : order) {
      int position = position(key.expr());
      if (position < 0 || levels.size() == plan.dimensions().size()) {
        break;
      }
      ObjectNode options =
          Dsl.object()
              .put("order", key.descending() ? "desc" : "asc")
              .put("missing_order", key.nullsFirst() ? "first" : "last");
      levels.putIfAbsent(position, new BucketLayout.Level(position, options));
    }
    return levels.size() == plan.dimensions().size()
            && !levels.isEmpty()
            && sizer.size(limit) == limit
        ? Optional.of(new BucketLayout.FirstKeys(List.copyOf(levels.values()), (int) limit))
        : Optional.empty();
  }

  private List<GroupPruning> heavyValues(GroupDemand.ByMeasure demand, BucketOrder ranking) {
    List<BucketPlan> keys = new ArrayList<>();
    for (Expr key : demand.keys()) {
      if (position(key) >= 0) {
        Work.Groups alone =
            new Work.Groups(
                Map.of((Symbol) key, key), Map.of(), Optional.of(demand), Optional.empty());
        BucketPlan.of(plan.scan(), alone, reason -> {}).ifPresent(keys::add);
      }
    }
    boolean canProve =
        demand instanceof GroupDemand.Having
            || new ScoreTally(demand, ranking, plan.work()).canTally();
    // A pipeline searches the terms once, and the heavy values take two searches.
    boolean searchesTerms =
        Stream.of("wildcard", "regexp")
            .anyMatch(kind -> plan.scan().filter().findValue(kind) != null);
    return keys.isEmpty() || !canProve || (plan.work().hasPipeline() && searchesTerms)
        ? List.of()
        : Items.map(
            rankings(demand, ranking, true), next -> new GroupPruning.HeavyValues(keys, next));
  }

  private List<BucketLayout.Ranked> rankings(
      GroupDemand.ByMeasure demand, BucketOrder ranking, boolean boundsOthers) {
    GroupDemand.Top top = demand instanceof GroupDemand.Top first ? first : null;
    long shortList = plan.scan().costs().pageRows() / HAVING_PER_PAGE;
    long wanted = top == null ? shortList : top.limit();
    int most = sizer.mostGroups();
    boolean hasPipeline = plan.work().hasPipeline();
    if (wanted > (hasPipeline ? Math.max(FEWEST_WANTED, shortList) : most / 2)) {
      return List.of();
    }
    // The node that merges the shards' lists holds them all.
    int shardsShare = Math.min(most, 2 * most / plan.scan().query().group().shards());
    Optional<SortKey> ties = top == null ? Optional.empty() : top.tieBreaker();
    Optional<Boolean> tiesDescend =
        ties.filter(key -> position(key.expr()) == 0).map(SortKey::descending);
    long fewest = Math.max(FEWEST_WANTED, wanted);
    int small = (int) Math.min(most, Math.min(SMALL_FACTOR * fewest, wanted + most / 8 + 1));
    int large = (int) Math.min(most, Math.min(LARGE_FACTOR * fewest, 2 * wanted + most / 8 + 1));
    Set<BucketLayout.Ranked> rankings = new LinkedHashSet<>();
    if (ranking.boundsErrors()) {
      int generous = SHARD_FACTOR * Math.min(small, LONGEST_GENEROUS_LIST);
      int shardSize =
          Math.max(small, Math.min(shardsShare, Math.max(generous, SMALL_FACTOR * small)));
      // A long list of values costs little, as only those that are needed are read.
      int size = boundsOthers ? Math.max(small, shardSize / SMALL_FACTOR) : small;
      rankings.add(new BucketLayout.Ranked(tiesDescend, boundsOthers, size, shardSize));
    }
    if (hasPipeline) {
      return List.copyOf(rankings);
    }
    // Counts that fell short on some shard are whole once no shard cuts its list.
    if (!boundsOthers || rankings.isEmpty()) {
      rankings.add(
          new BucketLayout.Ranked(tiesDescend, boundsOthers, small, Math.max(small, shardsShare)));
    }
    rankings.add(
        new BucketLayout.Ranked(tiesDescend, boundsOthers, large, Math.max(large, shardsShare)));
    return List.copyOf(rankings);
  }

  /** The position of the dimension whose keys are just those of a column, or -1. */
  int position(Expr key) {
    MappedField field =
        key instanceof Symbol column ? plan.guards().values(column).orElse(null) : null;
    if (field == null
        || !PLAIN_KEYS.contains(field.type())
        || !field.type().sqlType().equals(key.type())) {
      return -1;
    }
    return Items.map(plan.fields(), by -> by instanceof Dimension.Terms && by.field().equals(field))
        .indexOf(true);
  }
}
