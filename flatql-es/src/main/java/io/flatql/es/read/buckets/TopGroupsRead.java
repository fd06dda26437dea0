package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.planner.expression.Expr;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads only the groups that a demand wants, where the cluster's own figures prove that no other
 * can be among them. It tries each {@link GroupPruning} in turn, and at last gives up. The client
 * remembers how far it had to go.
 */
public final class TopGroupsRead extends PagedRead {
  private static final String SHORTCUT = "shortcut to the top groups";

  /** After this long the cheaper shortcuts are tried again, since other literals may suit them. */
  private static final Duration RETRY_CHEAPER = Duration.ofMinutes(10);

  /** Up to this share of a page, all the groups cost no more than a shortcut does. */
  private static final int FEW_PER_PAGE = 4;

  /** A document of a heavy value costs a search as much as this many cost a pipeline. */
  private static final int COST_OF_HEAVY_DOCUMENT = 5;

  /** The groups of this share of a key's listed values are read first. */
  private static final int FIRST_OF_LIST = 8;

  /** More groups of heavy values than this many pages are left to a pipeline. */
  private static final int MOST_PAGES_OF_GROUPS = 2;

  /** How many documents each shard samples for each wanted group. */
  private static final int SAMPLED_PER_GROUP = 16;

  /** The key whose heavy values last gave a proof, by its position, and how many of them. */
  private record HeavyHistory(int key, int values) {}

  private final BucketPlan plan;
  private final GroupDemand demand;
  private final Function<GroupScan, Operator> oneRowGroups;
  private final GroupSizer sizer;
  private final List<GroupPruning> shortcuts;
  private final String shape;
  private int shortcut;

  /** The documents that have yet to be read. */
  private GroupScan rest;

  private JsonNode doubts;
  private boolean pinned;

  /** The most that the fetched documents add to the count of any group. */
  private DoubleSupplier slack = () -> 0;

  private @Nullable ScoreTally tally;

  private TopGroupsRead(
      BucketPlan plan, GroupDemand demand, Function<GroupScan, Operator> oneRowGroups) {
    super(plan.scan(), plan.layout());
    this.plan = plan;
    this.demand = demand;
    this.oneRowGroups = oneRowGroups;
    this.sizer = new GroupSizer(plan);
    this.shortcuts = new GroupPrunings(plan, sizer).of(demand);
    this.shape = shapeOf(plan, demand);
    this.rest = scan;
    this.doubts = plan.guards().doubts();
    this.pinned = !searches.mayStandAlone();
  }

  /** Whether there is a shortcut that has not just failed for an aggregate of this shape. */
  public static boolean isWorthTrying(BucketPlan plan, GroupDemand demand) {
    try (GroupSizer sizer = new GroupSizer(plan)) {
      long next = plan.scan().searches().hints().number(SHORTCUT, shapeOf(plan, demand)).orElse(0L);
      return next < new GroupPrunings(plan, sizer).of(demand).size();
    }
  }

  /**
   * Sends the first request.
   *
   * @param oneRowGroups as for a {@link BucketRead}
   */
  public static Operator start(
      BucketPlan plan, GroupDemand demand, Function<GroupScan, Operator> oneRowGroups) {
    TopGroupsRead read = new TopGroupsRead(plan, demand, oneRowGroups);
    Optional<Long> known = read.searches.hints().number(SHORTCUT, read.shape);
    if (known.isPresent()) {
      return read.startAt(known.get().intValue());
    }
    int few = (int) Math.max(1, plan.scan().costs().pageRows() / FEW_PER_PAGE);
    return read.all(plan.scan())
        .startIfFew(
            few,
            () -> {
              read.searches.hints().put(SHORTCUT, read.shape, 0, PlanningHints.LONG);
              return read.startAt(0);
            });
  }

  @Override
  protected void release() {
    sizer.close();
  }

  private Operator startAt(int position) {
    shortcut = position;
    if (!doubts.equals(Dsl.NONE) && searches.hints().number(BucketRead.DOUBTS, shape).isPresent()) {
      fetchDoubts();
    }
    tryShortcut();
    return this;
  }

  private void tryShortcut() {
    if (shortcut >= shortcuts.size()) {
      schedule(
          () -> {
            throw giveUp();
          });
    } else if (shortcuts.get(shortcut) instanceof GroupPruning.Direct direct) {
      ask(
          List.of(plan),
          direct.grouping(),
          Dsl.ALL,
          replies -> receiveDirect(direct.grouping(), replies.get(0)));
    } else if (shortcuts.get(shortcut) instanceof GroupPruning.SampledKeys sampled) {
      sampleKeys(sampled.grouping());
    } else if (shortcuts.get(shortcut) instanceof GroupPruning.HeavyValues heavy) {
      pinned = true;
      Optional<HeavyHistory> known = searches.hints().get(HeavyHistory.class, shape + shortcut);
      List<BucketPlan> all = heavy.rankingsOfKeys();
      List<BucketPlan> keys =
          known
              .filter(last -> last.key() < all.size())
              .map(last -> List.of(all.get(last.key())))
              .orElse(all);
      int first = known.map(HeavyHistory::values).orElse(heavy.grouping().size() / FIRST_OF_LIST);
      ask(keys, heavy.grouping(), Dsl.ALL, replies -> receiveRankings(all, keys, replies, first));
    }
  }

  /** The sample only suggests keys, and so needs neither checks nor the point in time. */
  private void sampleKeys(BucketLayout grouping) {
    BucketRequest request = new BucketRequest(plan, grouping);
    ObjectNode body =
        request
            .body(rest.filter(), Dsl.NONE)
            .put("terminate_after", SAMPLED_PER_GROUP * grouping.size());
    fetch(
        "sample of keys",
        sizer
            .bounded(searches.live(body), Math.max(2, grouping.size()))
            .withPurpose(RequestPurpose.SAMPLE),
        reply ->
            ask(
                List.of(plan),
                grouping,
                Dsl.or(hasKeysOf(Buckets.decode(request.contents(), reply).rows()), doubts),
                replies -> {
                  if (replies.get(0).overflowed()) {
                    receiveDirect(grouping, replies.get(0));
                  } else {
                    moveOnTo(shortcut + 1);
                  }
                }),
        failure -> moveOnTo(shortcut + 1));
  }

  /** Matches whole groups, among them those of the rows. */
  private JsonNode hasKeysOf(Batch rows) {
    List<JsonNode> queries = new ArrayList<>();
    for (Expr key : demand.keys()) {
      int position = new GroupPrunings(plan, sizer).position(key);
      if (position >= 0) {
        Vector values = rows.column(position);
        plan.oneOf(key, IntStream.range(0, rows.rowCount()).mapToObj(values::get))
            .ifPresent(queries::add);
      }
    }
    return Dsl.and(queries);
  }

  private void moveOnTo(int position) {
    shortcut = position;
    searches.hints().put(SHORTCUT, shape, shortcut, RETRY_CHEAPER);
    tryShortcut();
  }

  /** Sends a request for each plan, and hands on the replies if they are all sound. */
  private void ask(
      List<BucketPlan> plans,
      BucketLayout grouping,
      JsonNode filter,
      Consumer<List<Buckets>> then) {
    List<Buckets> replies = new ArrayList<>();
    for (BucketPlan asked : plans) {
      BucketRequest request = new BucketRequest(asked, grouping);
      Request search =
          searches.search(request.body(Dsl.and(rest.filter(), filter), doubts), pinned);
      fetch(
          "top groups",
          sizer.bounded(search, Math.max(2, grouping.size())),
          reply -> replies.add(Buckets.decode(request.contents(), reply)),
          failure -> {
            if (!failure.isTooLarge() && !searches.reachesOtherMappings()) {
              throw failure;
            }
          });
    }
    schedule(
        () -> {
          replies.forEach(buckets -> searches.checked(buckets.envelope()));
          long doubtful = replies.stream().mapToLong(Buckets::doubtfulDocuments).max().orElse(0);
          if (doubtful > 0) {
            searches.hints().put(BucketRead.DOUBTS, shape, doubtful, PlanningHints.BRIEFLY);
            fetchDoubts();
            tryShortcut();
          } else if (replies.size() < plans.size()
              || !replies.stream().allMatch(Buckets::isSound)) {
            moveOnTo(shortcuts.size());
          } else {
            then.accept(replies);
          }
        });
  }

  /** The fetched documents may belong to any group, even one that the cluster leaves out. */
  private void fetchDoubts() {
    GroupScan doubtful = rest.within(doubts);
    rest = rest.within(Dsl.not(doubts));
    doubts = Dsl.NONE;
    pinned = true;
    searches.trace().addNote(BucketRead.DOUBTS_FETCHED);
    BucketOrder ranking = plan.ranking().filter(BucketOrder::isByHighestCount).orElse(null);
    if (ranking != null && demand instanceof GroupDemand.ByMeasure byMeasure) {
      ScoreTally fetched = new ScoreTally(byMeasure, ranking, plan.work());
      produce(() -> fetched.observe(oneRowGroups.apply(doubtful)));
      slack = fetched::highestCount;
      return;
    }
    // In an order of keys, a group that is only partly there comes after the wanted ones.
    if (demand instanceof GroupDemand.FirstByKeys) {
      produce(() -> oneRowGroups.apply(doubtful));
    } else {
      shortcut = shortcuts.size();
    }
  }

  private void receiveDirect(BucketLayout layout, Buckets buckets) {
    Batch rows = buckets.rows();
    if (layout instanceof BucketLayout.Ranked grouping) {
      BucketOrder ranking = plan.ranking().orElseThrow();
      BucketOrder.Entries entries = buckets.entries();
      if (!isProven(grouping, ranking, entries)) {
        moveOnTo(shortcut + 1);
        return;
      }
      BitSet kept = new BitSet();
      kept.set(0, rows.rowCount());
      entries.ranked.forEach(entry -> kept.set(entry.row(), ranking.isWhole(entry, entries)));
      rows = rows.gather(kept.stream().toArray(), kept.cardinality());
    }
    searches.trace().addPushed(demand.toString());
    searches.trace().addRows(rows.rowCount());
    produce(plan.results(rows));
  }

  private boolean isProven(
      BucketLayout.Ranked grouping, BucketOrder ranking, BucketOrder.Entries entries) {
    // With whole counts and the same rule for ties, the cluster's order is the statement's.
    if (demand instanceof GroupDemand.Top top
        && grouping.tiesDescend().isPresent()
        && ranking.part() == Metric.Part.COUNT
        && entries.error == 0
        && slack.getAsDouble() == 0
        && entries.ranked.size() >= top.limit()) {
      return true;
    }
    double bound = ranking.boundOfOthers(entries);
    List<Double> whole = new ArrayList<>();
    for (BucketOrder.Entry entry : entries.ranked) {
      if (ranking.isWhole(entry, entries)) {
        whole.add(entry.score());
      } else {
        bound = Math.max(bound, ranking.bound(entry, entries));
      }
    }
    return isUnwanted(bound, whole.stream().mapToDouble(Double::doubleValue));
  }

  private void receiveRankings(
      List<BucketPlan> all, List<BucketPlan> asked, List<Buckets> replies, int first) {
    if (replies.stream().anyMatch(Buckets::hasNegativeValue)) {
      moveOnTo(shortcuts.size());
      return;
    }
    List<RankedKey> keys = new ArrayList<>();
    asked.forEach(alone -> keys.add(new RankedKey(alone, replies.get(keys.size()))));
    ToIntFunction<RankedKey> count =
        key ->
            Math.min(
                key.needed(score -> isUnwanted(score, DoubleStream.empty())),
                demand instanceof GroupDemand.Having ? Integer.MAX_VALUE : first);
    // The lowest bound is the likeliest to be beaten. A HAVING has beaten it already.
    Comparator<RankedKey> byCost =
        Comparator.comparing((RankedKey key) -> !isCheap(key, count.applyAsInt(key)))
            .thenComparingDouble(
                key ->
                    demand instanceof GroupDemand.Having
                        ? (double) key.documents(count.applyAsInt(key))
                        : key.boundOfUnlisted());
    keys.stream()
        .filter(this::canNarrow)
        .min(byCost)
        .ifPresentOrElse(
            key ->
                readHeavyValues(
                    key, all.indexOf(asked.get(keys.indexOf(key))), count.applyAsInt(key)),
            () -> moveOnTo(shortcut + 1));
  }

  /** Whether the groups of the key's listed values might prove to be all the wanted ones. */
  private boolean canNarrow(RankedKey key) {
    return demand instanceof GroupDemand.Having
        ? isUnwanted(key.boundOfUnlisted(), DoubleStream.empty())
        : key.hasHeavyValue() && key.boundOfUnlisted() > Double.NEGATIVE_INFINITY;
  }

  /** Whether the groups of the key's first values cost less than a pipeline over all the rows. */
  private boolean isCheap(RankedKey key, int count) {
    return COST_OF_HEAVY_DOCUMENT * (key.documents(count) + scan.costs().pageRows())
        < key.matches();
  }

  /** Reads the groups of the first values, and then those of any that could still beat them. */
  private void readHeavyValues(RankedKey key, int position, int count) {
    boolean hasPipeline = plan.work().hasPipeline();
    JsonNode isHeavy = key.take(count).orElse(null);
    if (isHeavy == null || (hasPipeline && !isCheap(key, count))) {
      moveOnTo(shortcuts.size());
      return;
    }
    GroupScan part = rest.within(isHeavy);
    rest = rest.within(Dsl.not(isHeavy));
    ScoreTally scores =
        tally != null
            ? tally
            : new ScoreTally((GroupDemand.ByMeasure) demand, key.ranking(), plan.work());
    tally = scores;
    int most = (int) (MOST_PAGES_OF_GROUPS * scan.costs().pageRows());
    produce(
        () ->
            scores.observe(
                hasPipeline
                    ? all(part)
                        .startIfFew(
                            most,
                            () -> {
                              throw giveUp();
                            })
                    : all(part).start()));
    schedule(
        () -> {
          DoublePredicate isUnwanted = unwanted(scores.lowerBounds());
          int needed = key.needed(isUnwanted);
          if (needed > key.taken()) {
            readHeavyValues(key, position, needed);
          } else if (isUnwanted.test(key.boundOfUnlisted())) {
            HeavyHistory history = new HeavyHistory(position, needed + needed / 2);
            searches.hints().put(shape + shortcut, history, RETRY_CHEAPER);
            searches.trace().addPushed(demand.toString());
          } else {
            moveOnTo(shortcut + 1);
          }
        });
  }

  private GaveUpException giveUp() {
    searches.hints().put(SHORTCUT, shape, shortcuts.size(), RETRY_CHEAPER);
    return new GaveUpException("the cluster's figures do not prove the " + demand);
  }

  /** As {@link #isUnwanted}, for many scores beside the same groups. */
  private DoublePredicate unwanted(DoubleStream others) {
    long wanted = demand instanceof GroupDemand.Top top ? top.limit() : 0;
    double[] best =
        others.map(score -> -score).sorted().limit(wanted).map(score -> -score).toArray();
    return score -> isUnwanted(score, Arrays.stream(best));
  }

  /** Whether a group with at most this score is of no use, beside groups with at least those. */
  private boolean isUnwanted(double score, DoubleStream others) {
    if (score == Double.NEGATIVE_INFINITY) {
      return true;
    }
    double most = score + slack.getAsDouble();
    if (demand instanceof GroupDemand.Having having) {
      double bound = plan.ranking().orElseThrow().score(having.bound().value());
      // Any other bound may lie on either side of the nearest double.
      boolean isWhole =
          having.bound().value() instanceof Long && Math.abs(bound) < MetricValues.EXACT_INTEGERS;
      return most < bound || (most == bound && isWhole && !having.inclusive());
    }
    return others.filter(other -> other > most).count() >= ((GroupDemand.Top) demand).limit();
  }

  private BucketRead all(GroupScan part) {
    return new BucketRead(plan, part, pinned, oneRowGroups);
  }

  private static String shapeOf(BucketPlan plan, GroupDemand demand) {
    return GroupHistory.shapeOf(plan, plan.scan())
        + demand.getClass()
        + plan.work().hasPipeline()
        + plan.ranking().map(ranking -> ranking.part() + " " + ranking.descending());
  }
}
