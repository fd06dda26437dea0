package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GaveUpException;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.function.Trait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads an aggregate that cannot be made from parts: one with estimates, or one by the elements of
 * a list. It gives up unless a single request holds all the groups, exactly.
 *
 * <p>Doc values keep a string only once for each document. So strings are counted by a runtime
 * field with no script, which reads {@code _source}, in a composite aggregation, which counts
 * repeats.
 */
public final class OneRequestRead extends PagedRead {
  private static final String GAVE_UP = "aggregate that took more than one request";
  private static final String INEXACT = "the cluster's aggregate was not exact";

  /** Each estimate of each group takes some kilobytes on the node. */
  private static final int MOST_ESTIMATES = 4_096;

  private final BucketPlan plan;
  private final Optional<NestedLevel> level;
  private final String shape;
  private final GroupSizer sizer;
  private final boolean pinned;

  private OneRequestRead(BucketPlan plan, Optional<NestedLevel> level) {
    super(plan.scan(), plan.layout());
    this.level = level;
    this.plan = plan;
    this.shape = GroupHistory.shapeOf(plan, scan);
    this.sizer = new GroupSizer(plan);
    this.pinned = !searches.mayStandAlone() || plan.hidesRepeats();
  }

  /** Whether an aggregate of this shape had to be given up a moment ago. */
  public static boolean hasGivenUp(BucketPlan plan) {
    return plan.scan()
        .searches()
        .hints()
        .number(GAVE_UP, GroupHistory.shapeOf(plan, plan.scan()))
        .isPresent();
  }

  /** Records the request, and sends nothing. */
  public static void describe(BucketPlan plan, Optional<NestedLevel> level) {
    Searches searches = plan.scan().searches();
    BucketLayout grouping =
        BucketLayout.choose(plan.fields(), List.of(), 0, (int) plan.scan().costs().pageRows());
    searches.record(
        "aggregation", searches.live(body(plan, new BucketRequest(plan, grouping), level)));
  }

  /**
   * Sends the request.
   *
   * @param level the nested field whose objects the plan aggregates, if it does
   */
  public static Operator start(BucketPlan plan, Optional<NestedLevel> level) {
    OneRequestRead read = new OneRequestRead(plan, level);
    read.send();
    return read;
  }

  @Override
  protected void release() {
    sizer.close();
  }

  private void send() {
    GroupHistory history =
        searches.hints().get(GroupHistory.class, shape).orElse(GroupHistory.NONE);
    long estimates =
        plan.work().calls().values().stream().filter(call -> call.has(Trait.ESTIMATE)).count();
    int size =
        estimates == 0
            ? sizer.mostGroups()
            : sizer.size(MOST_ESTIMATES / estimates / plan.filterBuckets());
    // Only a composite aggregation keeps the node from making an estimate for every key.
    boolean mayBeMany = estimates > 0 && history.groups() == 0 && !plan.fields().isEmpty();
    BucketLayout grouping =
        mayBeMany
            ? new BucketLayout.Composite(size)
            : BucketLayout.choose(plan.fields(), List.of(), 0, size);
    if (!plan.hidesRepeats()) {
      ask(plan, grouping, (buckets, rows) -> accept(rows));
      return;
    }
    // A runtime field may spell a number otherwise than the index does, so their keys must agree.
    Set<List<@Nullable Object>> indexedKeys = new HashSet<>();
    long[] matches = {0};
    ask(
        plan,
        grouping,
        (buckets, rows) -> {
          indexedKeys.addAll(keys(rows, plan.dimensions().size()));
          matches[0] = buckets.matches();
        });
    ask(
        plan.readingSource(),
        new BucketLayout.Composite(size),
        (buckets, rows) -> {
          if (buckets.matches() != matches[0]
              || !keys(rows, plan.dimensions().size()).equals(indexedKeys)) {
            throw giveUp("the list's values are not indexed as they were written");
          }
          accept(rows);
        });
  }

  /** Sends a request, and hands on its reply and its rows if they are exact. */
  private void ask(BucketPlan asked, BucketLayout grouping, BiConsumer<Buckets, Batch> then) {
    BucketRequest request = new BucketRequest(asked, grouping);
    Request search = searches.search(body(asked, request, level), pinned);
    fetch(
        asked.readsSource() ? "aggregation of _source" : "aggregation",
        sizer.bounded(search, Math.max(2, grouping.size())),
        reply -> {
          Reply groups =
              level
                  .map(nested -> nested.inside(reply))
                  .orElse(Optional.of(reply))
                  .orElseThrow(() -> giveUp(INEXACT));
          Buckets buckets = Buckets.decode(request.contents(), groups);
          searches.checked(buckets.envelope());
          Batch rows = buckets.rows();
          if (buckets.overflowed()) {
            throw giveUp("the groups were too many for one request");
          }
          if (buckets.doubtfulDocuments() > 0
              || !buckets.isSound()
              || !asked.hasOneGroupInEach(rows)) {
            throw giveUp(INEXACT);
          }
          then.accept(buckets, rows);
        },
        this::refused);
  }

  private static ObjectNode body(
      BucketPlan plan, BucketRequest request, Optional<NestedLevel> level) {
    JsonNode doubts = plan.readsSource() ? Dsl.NONE : plan.guards().doubts();
    JsonNode hasElements =
        plan.elements().map(field -> Dsl.or(Dsl.exists(field.name()), doubts)).orElse(Dsl.ALL);
    ObjectNode body = request.body(Dsl.and(plan.scan().filter(), hasElements), doubts);
    return level.map(nested -> nested.around(body, doubts)).orElse(body);
  }

  private void accept(Batch rows) {
    Batch groups = plan.results(rows);
    if (plan.work().hasEstimates()) {
      if (keys(groups, plan.work().keys().size()).size() < groups.rowCount()) {
        throw giveUp("the cluster's buckets are finer than the groups");
      }
      plan.work().calls().values().stream()
          .filter(call -> call.has(Trait.ESTIMATE))
          .forEach(call -> searches.trace().addNote(call + " is the cluster's estimate"));
    }
    GroupHistory history =
        new GroupHistory(rows.rowCount(), List.of(), null, RequestFallbacks.NONE);
    searches.hints().put(shape, history, PlanningHints.BRIEFLY);
    searches.trace().addRows(rows.rowCount());
    produce(groups);
  }

  private void refused(ClusterException failure) {
    if (!failure.isTooLarge() && !searches.reachesOtherMappings()) {
      throw failure;
    }
    throw giveUp("the cluster refused the aggregate");
  }

  /** The distinct combinations in the first columns. */
  private static Set<List<@Nullable Object>> keys(Batch rows, int columns) {
    Set<List<@Nullable Object>> keys = new HashSet<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      List<@Nullable Object> key = new ArrayList<>();
      for (Vector column : rows.columns().subList(0, columns)) {
        key.add(isZero(column.get(row)) ? Long.valueOf(0) : column.get(row));
      }
      keys.add(key);
    }
    return keys;
  }

  /** The cluster has a bucket for each sign of zero. */
  private static boolean isZero(@Nullable Object key) {
    return key instanceof Number number && number.doubleValue() == 0;
  }

  private GaveUpException giveUp(String reason) {
    searches.hints().put(GAVE_UP, shape, 1, PlanningHints.BRIEFLY);
    return new GaveUpException(reason);
  }
}
