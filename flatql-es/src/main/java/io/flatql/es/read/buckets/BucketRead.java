package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.CostModel;
import io.flatql.es.client.ClusterException;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.CountEstimates;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.planner.collect.Items;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link BucketPlan}: in one request if the groups are few, and otherwise by ranges of a key
 * at the point in time. A reply with a flaw is asked for again in a safer form. Documents that no
 * form can aggregate exactly are left to be fetched.
 */
public final class BucketRead extends PagedRead {
  /** The kind of hint that says that documents had to be fetched, and the explain's note of it. */
  static final String DOUBTS = "doubtful documents";

  static final String DOUBTS_FETCHED =
      "documents that the cluster could not aggregate exactly were fetched";

  /** The kind of hint that says that the cluster had no room for the faster layouts. */
  private static final String REFUSED = "refused aggregate";

  private static final int IN_FLIGHT = 3;

  /** The share of a request's most groups that a range aims for, since ranges are uneven. */
  private static final double RANGE_SHARE = 0.36;

  private static final String ROWS_COST_LESS =
      "the groups were so many that the rows cost less to fetch";

  /**
   * Some of the documents, and how to ask for their groups.
   *
   * @param doubts matches those of them that must be fetched, if any turn up
   * @param documentsOfParent how many the part that it was cut from has
   */
  private record Part(
      GroupScan scan,
      BucketPlan plan,
      BucketLayout grouping,
      JsonNode doubts,
      boolean pinned,
      long documentsOfParent) {
    Part with(BucketPlan otherPlan, BucketLayout otherGrouping) {
      return new Part(scan, otherPlan, otherGrouping, doubts, pinned, documentsOfParent);
    }
  }

  private final Function<GroupScan, Operator> oneRowGroups;
  private final PlanningHints hints;
  private final String shape;
  private final GroupSizer sizer;
  private final Part whole;
  private final long expectedGroups;
  private final Deque<Part> waiting = new ArrayDeque<>();
  private List<Long> values;
  private @Nullable KeyRanges ranges;
  private RequestFallbacks precautions = RequestFallbacks.NONE;
  private long groups;

  /** What reads the scan if a first request for few groups shows that there are more. */
  private @Nullable Supplier<Operator> ifMany;

  /**
   * Prepares the read.
   *
   * @param oneRowGroups fetches documents at the point in time, each as a group of its own
   */
  public BucketRead(BucketPlan plan, Function<GroupScan, Operator> oneRowGroups) {
    this(plan, plan.scan(), false, oneRowGroups);
  }

  /** Prepares to read a part of the plan's scan. */
  BucketRead(
      BucketPlan plan, GroupScan part, boolean pinned, Function<GroupScan, Operator> oneRowGroups) {
    super(part, plan.layout());
    this.oneRowGroups = oneRowGroups;
    this.hints = searches.hints();
    this.shape = GroupHistory.shapeOf(plan, part);
    this.sizer = new GroupSizer(plan);
    GroupHistory history = hints.get(GroupHistory.class, shape).orElse(GroupHistory.NONE);
    this.values = history.values();
    this.ranges = history.ranges();
    this.expectedGroups = history.groups();
    BucketPlan safe = plan.with(history.precautions()).orElse(plan);
    int size = sizer.size(Math.max(scan.costs().pageRows(), 2 * expectedGroups));
    BucketLayout grouping = layout(safe, values, expectedGroups, size);
    JsonNode doubts = safe.guards().doubts();
    this.whole =
        new Part(scan, safe, grouping, doubts, pinned || !searches.mayStandAlone(), Long.MAX_VALUE);
  }

  /** Records the first request, and sends nothing. */
  public void describe() {
    BucketRequest request = new BucketRequest(whole.plan(), whole.grouping());
    searches.record("aggregation", searches.live(request.body(scan.filter(), whole.doubts())));
  }

  /** Sends the first requests. */
  public BucketRead start() {
    if (hints.number(ROWS_COST_LESS, shape + scan.filter().hashCode()).stream()
        .anyMatch(searches.trace()::allowsRows)) {
      leave(whole, ROWS_COST_LESS);
      return this;
    }
    boolean hadDoubts = !whole.doubts().equals(Dsl.NONE) && hints.number(DOUBTS, shape).isPresent();
    Part part = hadDoubts ? withoutDoubts(whole) : whole;
    if (ranges == null) {
      waiting.add(part);
    } else {
      queue(part, ranges, expectedGroups, Long.MAX_VALUE);
    }
    sendWaiting();
    return this;
  }

  /**
   * Reads the groups if there are at most {@code few}, and otherwise leaves all to another read.
   */
  BucketRead startIfFew(int few, Supplier<Operator> otherwise) {
    if (expectedGroups > few) {
      produce(otherwise);
      return this;
    }
    if (expectedGroups > 0 && hints.number(DOUBTS, shape).isPresent()) {
      // The groups were few the last time, and a request with the doubtful documents is wasted.
      return start();
    }
    ifMany = otherwise;
    ranges = null;
    waiting.add(
        whole.with(whole.plan(), layout(whole.plan(), values, expectedGroups, sizer.size(few))));
    sendWaiting();
    return this;
  }

  @Override
  protected void resume() {
    if (groups > 0) {
      boolean needsRanges = 2 * groups > sizer.mostGroups();
      GroupHistory history =
          new GroupHistory(groups, values, needsRanges ? ranges : null, precautions);
      hints.put(shape, history, PlanningHints.LONG);
    }
  }

  @Override
  protected void release() {
    waiting.clear();
    sizer.close();
  }

  private BucketLayout layout(BucketPlan plan, List<Long> keys, long expected, int size) {
    return hints.number(REFUSED, shape).isPresent()
        ? new BucketLayout.Composite(size)
        : BucketLayout.choose(plan.fields(), keys, expected, size);
  }

  private void sendWaiting() {
    while (scheduled() < IN_FLIGHT && !waiting.isEmpty()) {
      Part part = waiting.element();
      int rows = part.plan().fields().isEmpty() ? 1 : part.grouping().size();
      if (!sizer.tryReserve(scheduled() + 1, rows) && scheduled() > 0) {
        return;
      }
      send(waiting.remove(), rows);
    }
  }

  private void send(Part part, int rows) {
    BucketRequest request = new BucketRequest(part.plan(), part.grouping());
    ObjectNode body = request.body(part.scan().filter(), part.doubts());
    fetch(
        part.pinned() ? "aggregation of a part" : "aggregation",
        sizer.bounded(searches.search(body, part.pinned()), rows),
        reply -> {
          receive(part, Buckets.decode(request.contents(), reply), reply.byteCount());
          sendWaiting();
        },
        failure -> {
          refused(part, failure);
          sendWaiting();
        });
  }

  private void receive(Part part, Buckets buckets, long bytes) {
    searches.checked(buckets.envelope());
    Batch rows = buckets.rows();
    sizer.received(rows.rowCount(), bytes);
    Supplier<Operator> otherRead = ifMany;
    // One level of a nested layout can overflow while the groups are still few.
    boolean tellsNumber = !buckets.overflowed() || !isNested(part);
    ifMany = tellsNumber ? null : otherRead;
    if (otherRead != null && buckets.overflowed() && tellsNumber) {
      produce(otherRead);
    } else if (buckets.doubtfulDocuments() > 0) {
      hints.put(DOUBTS, shape, buckets.doubtfulDocuments(), PlanningHints.BRIEFLY);
      waiting.add(withoutDoubts(part));
    } else if (buckets.overflowed()) {
      overflowed(part, buckets);
    } else {
      Optional<RequestFallbacks> needed = precautionsNeeded(part.plan(), buckets, rows);
      if (needed.isEmpty()) {
        accept(part, rows);
      } else {
        askMoreCarefully(part, needed.get());
      }
    }
  }

  private void accept(Part part, Batch rows) {
    int fields = part.plan().fields().size();
    if (fields > 1 && ranges == null && part.grouping() instanceof BucketLayout.Composite) {
      values = Items.map(rows.columns().subList(0, fields), BucketRead::countDistinct);
    }
    groups += rows.rowCount();
    precautions = precautions.and(part.plan().precautions());
    searches.trace().addRows(rows.rowCount());
    produce(part.plan().results(rows));
  }

  /**
   * Nothing if the buckets are exact, and {@link RequestFallbacks#NONE} if no precaution can help.
   */
  private Optional<RequestFallbacks> precautionsNeeded(
      BucketPlan plan, Buckets buckets, Batch rows) {
    if (!buckets.countsAddUp()) {
      return Optional.of(new RequestFallbacks(true, false, false, 0));
    }
    long writes = 0;
    if (buckets.largestInRoundedSum() > 0) {
      double documents = MetricValues.EXACT_INTEGERS / buckets.largestInRoundedSum();
      writes = (long) documents / scan.query().group().shards() - 1;
      if (writes < scan.costs().smallRows() || !scan.hasSequenceNumbers()) {
        return Optional.of(RequestFallbacks.NONE);
      }
    }
    RequestFallbacks needed =
        new RequestFallbacks(
            false, buckets.hasRoundedExtreme(), !plan.hasOneGroupInEach(rows), writes);
    return Optional.of(needed).filter(some -> !some.equals(RequestFallbacks.NONE));
  }

  private void askMoreCarefully(Part part, RequestFallbacks needed) {
    BucketPlan safer = part.plan().with(needed).orElse(null);
    if (safer == null) {
      leave(part, "the cluster's aggregate was not exact");
      return;
    }
    BucketLayout grouping = part.grouping();
    if (!safer.fields().equals(part.plan().fields())) {
      values = List.of();
      grouping = BucketLayout.choose(safer.fields(), values, 0, grouping.size());
    }
    waiting.add(part.with(safer, grouping));
  }

  private Part withoutDoubts(Part part) {
    searches.trace().addNote(DOUBTS_FETCHED);
    produce(() -> oneRowGroups.apply(part.scan().within(part.doubts())));
    GroupScan trusted = part.scan().within(Dsl.not(part.doubts()));
    return new Part(
        trusted, part.plan(), part.grouping(), Dsl.NONE, true, part.documentsOfParent());
  }

  private void overflowed(Part part, Buckets first) {
    BucketPlan plan = part.plan();
    int asked = part.grouping().size();
    if (isNested(part)) {
      waiting.add(part.with(plan, new BucketLayout.Composite(asked)));
      return;
    }
    long expected = Math.max(asked, first.expectedGroups());
    int most = sizer.mostGroups();
    // A key with several values in a document can put all of them in one range.
    boolean isUncut = first.matches() >= part.documentsOfParent();
    boolean rowsWin = rowsCostLess(plan, expected, first);
    // The first groups may be unlike the rest, so a large read waits for a count of the keys.
    if (isUncut || (rowsWin && first.matches() <= scan.costs().largeRows())) {
      leaveAsCheaper(part, first);
    } else if (!rowsWin && asked < most && (double) expected < 2 * RANGE_SHARE * most) {
      waiting.add(part.with(plan, layout(plan, List.of(), expected, most)));
    } else {
      cut(part, expected, first);
    }
  }

  private static boolean isNested(Part part) {
    return part.plan().fields().size() > 1 && part.grouping() instanceof BucketLayout.Nested;
  }

  private boolean rowsCostLess(BucketPlan plan, long expectedGroups, Buckets first) {
    CostModel costs = scan.costs();
    // The first request has been wasted, and several fields need the slower grouping.
    double cost =
        costs.groups((double) expectedGroups * (plan.fields().size() == 1 ? 2 : 4))
            + costs.requests((double) expectedGroups / groupsPerRange());
    return searches.trace().allowsRows(first.matches())
        && costs.rows((double) first.matches()) < cost;
  }

  /** Cuts the part by the field with the most keys. */
  private void cut(Part part, long estimate, Buckets first) {
    List<Dimension.OfField> fields = part.plan().fields();
    List<Long> counts = countKeys(part, estimate);
    double combinations = counts.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
    long expected =
        Math.max(Collections.max(counts), (long) Math.min((double) estimate, combinations));
    if (rowsCostLess(part.plan(), expected, first)) {
      leaveAsCheaper(part, first);
      return;
    }
    KeyRanges sampled =
        IntStream.range(0, fields.size())
            .filter(i -> KeyRanges.order(fields.get(i).field(), searches).isPresent())
            .boxed()
            .max(Comparator.comparing(counts::get))
            .map(
                i ->
                    KeyRanges.sample(
                        part.scan(), fields.get(i).field(), expected / groupsPerRange() + 1))
            .filter(found -> !found.bounds().isEmpty())
            .orElse(null);
    if (sampled == null) {
      leave(part, "the groups were too many for the cluster");
      return;
    }
    if (ranges == null) {
      ranges = sampled;
      values = counts;
    }
    queue(part, sampled, expected, first.matches());
  }

  /** About how many keys each field has. A histogram gets the groups that the others leave. */
  private List<Long> countKeys(Part part, long expectedGroups) {
    Map<Dimension, LongSupplier> pending = new HashMap<>();
    for (Dimension.OfField field : part.plan().fields()) {
      if (field instanceof Dimension.Terms) {
        pending.put(
            field,
            new CountEstimates(searches).distinct(part.scan().filter(), field.field().name()));
      }
    }
    Map<Dimension, Long> counts = new HashMap<>();
    pending.forEach((field, count) -> counts.put(field, Math.max(1, count.getAsLong())));
    long left = counts.values().stream().reduce(expectedGroups, (rest, count) -> rest / count);
    return Items.map(part.plan().fields(), field -> counts.getOrDefault(field, left + 1));
  }

  private void queue(Part whole, KeyRanges cuts, long expectedGroups, long documents) {
    BucketPlan plan = whole.plan();
    long groupsOfEach = expectedGroups / (cuts.bounds().size() + 1);
    BucketLayout grouping = layout(plan, values, groupsOfEach, sizer.mostGroups());
    for (GroupScan range : cuts.cut(whole.scan())) {
      waiting.add(new Part(range, plan, grouping, whole.doubts(), true, documents));
    }
  }

  /** Asks for fewer groups, and by the aggregation whose memory is bounded. */
  private void refused(Part part, ClusterException failure) {
    int asked = part.grouping().size();
    if (!failure.isTooLarge() && !searches.reachesOtherMappings()) {
      throw failure;
    }
    if (!failure.isTooLarge() || part.plan().fields().isEmpty() || asked == 1) {
      leave(part, "the cluster refused the aggregate");
      return;
    }
    hints.put(REFUSED, shape, asked, PlanningHints.LONG);
    waiting.add(part.with(part.plan(), new BucketLayout.Composite(sizer.refused(asked, failure))));
  }

  /** The next read of the same large scan spares the cluster the attempt. */
  private void leaveAsCheaper(Part part, Buckets first) {
    if (part.scan().equals(scan) && first.matches() > scan.costs().largeRows()) {
      hints.put(
          ROWS_COST_LESS, shape + scan.filter().hashCode(), first.matches(), PlanningHints.BRIEFLY);
    }
    leave(part, ROWS_COST_LESS);
  }

  private void leave(Part part, String reason) {
    searches.trace().addNotPushed(part.plan().work().toString(), reason);
    produce(() -> oneRowGroups.apply(part.scan()));
  }

  private long groupsPerRange() {
    return (long) Math.ceil(RANGE_SHARE * sizer.mostGroups());
  }

  private static long countDistinct(Vector keys) {
    return IntStream.range(0, keys.length()).mapToObj(keys::get).distinct().count();
  }
}
