package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.GroupDemand;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.DoubleStream;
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

  /** A key's ranking, with its values in the order of the rows. */
  private record RankedKey(
      Symbol column,
      MappedField field,
      Vector values,
      BucketOrder ranking,
      BucketOrder.Entries entries) {
    double boundOfOthers() {
      return ranking.boundOfOthers(entries);
    }
  }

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
      searches.hints().put(SHORTCUT, shape, shortcut, RETRY_CHEAPER);
      schedule(
          () -> {
            throw new GaveUpException("the cluster's figures do not prove the " + demand);
          });
    } else if (shortcuts.get(shortcut) instanceof GroupPruning.Direct direct) {
      ask(List.of(plan), direct.grouping(), replies -> receiveDirect(direct, replies.get(0)));
    } else if (shortcuts.get(shortcut) instanceof GroupPruning.HeavyValues heavy) {
      pinned = true;
      ask(heavy.rankingsOfKeys(), heavy.grouping(), replies -> receiveRankings(heavy, replies));
    }
  }

  private void moveOnTo(int position) {
    shortcut = position;
    searches.hints().put(SHORTCUT, shape, shortcut, RETRY_CHEAPER);
    tryShortcut();
  }

  /** Sends a request for each plan, and hands on the replies if they are all sound. */
  private void ask(List<BucketPlan> plans, BucketLayout grouping, Consumer<List<Buckets>> then) {
    List<Buckets> replies = new ArrayList<>();
    for (BucketPlan asked : plans) {
      BucketRequest request = new BucketRequest(asked, grouping);
      Request search = searches.search(request.body(rest.filter(), doubts), pinned);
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

  private void receiveDirect(GroupPruning.Direct direct, Buckets buckets) {
    Batch rows = buckets.rows();
    if (direct.grouping() instanceof BucketLayout.Ranked grouping) {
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

  private void receiveRankings(GroupPruning.HeavyValues heavy, List<Buckets> replies) {
    if (replies.stream().anyMatch(Buckets::hasNegativeValue)) {
      moveOnTo(shortcuts.size());
      return;
    }
    List<RankedKey> keys = new ArrayList<>();
    for (BucketPlan alone : heavy.rankingsOfKeys()) {
      Buckets reply = replies.get(keys.size());
      MappedField field = alone.fields().get(0).field();
      keys.add(
          new RankedKey(
              alone.work().keys().keySet().iterator().next(),
              field,
              reply.rows().column(0),
              alone.ranking().orElseThrow(),
              reply.entries()));
    }
    RankedKey key =
        keys.stream()
            .filter(this::canNarrow)
            .min(Comparator.comparingDouble(this::costOf))
            .orElse(null);
    if (key == null) {
      moveOnTo(shortcut + 1);
    } else {
      readHeavyValues(key);
    }
  }

  /** Whether the groups of the key's listed values might prove to be all the wanted ones. */
  private boolean canNarrow(RankedKey key) {
    double bound = key.boundOfOthers();
    return demand instanceof GroupDemand.Having
        ? isUnwanted(bound, DoubleStream.empty())
        : bound > Double.NEGATIVE_INFINITY
            && key.entries().ranked.stream().anyMatch(entry -> entry.score() > bound);
  }

  /** The lowest bound is the likeliest to be beaten. For a HAVING, the key that leaves out most. */
  private double costOf(RankedKey key) {
    return demand instanceof GroupDemand.Having
        ? (double) -key.entries().otherDocuments
        : key.boundOfOthers();
  }

  private void readHeavyValues(RankedKey key) {
    List<Expr> values = new ArrayList<>();
    for (BucketOrder.Entry entry : key.entries().ranked) {
      if (!isUnwanted(key.ranking().bound(entry, key.entries()), DoubleStream.empty())) {
        values.add(new Literal(key.values().get(entry.row()), key.column().type()));
      }
    }
    GroupQuery listed = scan.translate(new InList(key.column(), values));
    if (!listed.rechecks().isEmpty()) {
      moveOnTo(shortcuts.size());
      return;
    }
    JsonNode isHeavy = Dsl.or(listed.query(), Dsl.not(Dsl.exists(key.field().name())));
    GroupScan part = rest.within(isHeavy);
    rest = rest.within(Dsl.not(isHeavy));
    ScoreTally scores =
        tally != null
            ? tally
            : new ScoreTally((GroupDemand.ByMeasure) demand, key.ranking(), plan.work());
    tally = scores;
    produce(() -> scores.observe(all(part).start()));
    schedule(
        () -> {
          if (isUnwanted(key.boundOfOthers(), scores.lowerBounds())) {
            searches.trace().addPushed(demand.toString());
          } else {
            moveOnTo(shortcut + 1);
          }
        });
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
        + plan.ranking().map(ranking -> ranking.part() + " " + ranking.descending());
  }
}
