package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.Hints;
import io.flatql.es.read.scan.Json;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.function.Trait;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an aggregate that cannot be made from parts: one with estimates, or one by the elements of
 * a list. It gives up unless a single request holds all the groups, exactly.
 */
public final class OneRequestRead extends PagedRead {
  private static final String GAVE_UP = "aggregate that took more than one request";

  /** Each estimate of each group takes some kilobytes on the node. */
  private static final int MOST_ESTIMATES = 4_096;

  private final BucketPlan plan;
  private final String shape;
  private final GroupSizer sizer;
  private final boolean pinned;

  /** How many elements the buckets have counted. */
  private long elements;

  private OneRequestRead(BucketPlan plan) {
    super(plan.scan(), plan.layout());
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

  /** Sends the request. */
  public static Operator start(BucketPlan plan) {
    OneRequestRead read = new OneRequestRead(plan);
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
    Grouping grouping =
        mayBeMany
            ? new Grouping.Composite(size)
            : Grouping.choose(plan.fields(), List.of(), 0, size);
    BucketRequest request = new BucketRequest(plan, grouping);
    JsonNode filter =
        Dsl.and(
            scan.filter(),
            plan.elements()
                .map(field -> Dsl.or(Dsl.exists(field.name()), plan.guards().doubts()))
                .orElse(Dsl.ALL));
    Request search = searches.search(request.body(filter, plan.guards().doubts()), pinned);
    fetch(
        "aggregation",
        sizer.bounded(search, Math.max(2, size)),
        reply -> receive(Buckets.decode(request.contents(), reply)),
        this::refused);
    if (plan.hidesRepeats()) {
      countWrittenElements(plan.elements().orElseThrow());
    }
  }

  /** A runtime field with no script reads {@code _source}, where a repeated value is kept. */
  private void countWrittenElements(MappedField field) {
    String written =
        Objects.requireNonNull(scan.field(plan.work().elements().orElseThrow().list())).name();
    ObjectNode body = Searches.countBody(scan.filter());
    String type = field.type() == FieldType.IP ? "ip" : "keyword";
    body.putObject("runtime_mappings").putObject(written).put("type", type);
    body.putObject("aggs").set("elements", Json.onField("value_count", written));
    fetch(
        "count of elements",
        searches.pinned(body).withPurpose(RequestPurpose.GUARD),
        reply -> {
          if (searches.checked(reply.tree()).at("/aggregations/elements/value").asLong()
              != elements) {
            throw giveUp("a document repeats a value of " + written);
          }
        },
        failure -> {
          throw giveUp("the cluster could not count the values of " + written);
        });
  }

  private void receive(Buckets buckets) {
    searches.checked(buckets.envelope());
    Batch rows = buckets.rows();
    if (buckets.overflowed()) {
      throw giveUp("the groups were too many for one request");
    }
    if (buckets.doubtfulDocuments() > 0 || !buckets.isSound() || !plan.hasOneGroupInEach(rows)) {
      throw giveUp("the cluster's aggregate was not exact");
    }
    Batch groups = plan.results(rows);
    if (plan.work().hasEstimates()) {
      if (!hasDistinctKeys(groups)) {
        throw giveUp("the cluster's buckets are finer than the groups");
      }
      plan.work().calls().values().stream()
          .filter(call -> call.has(Trait.ESTIMATE))
          .forEach(call -> searches.trace().addNote(call + " is the cluster's estimate"));
    }
    elements = buckets.documents();
    searches
        .hints()
        .put(
            shape,
            new GroupHistory(rows.rowCount(), List.of(), null, Precautions.NONE),
            Hints.BRIEFLY);
    searches.trace().addRows(rows.rowCount());
    produce(groups);
  }

  private void refused(ClusterException failure) {
    if (!failure.isTooLarge() && !searches.reachesOtherMappings()) {
      throw failure;
    }
    throw giveUp("the cluster refused the aggregate");
  }

  private boolean hasDistinctKeys(Batch groups) {
    List<Vector> keys = groups.columns().subList(0, plan.work().keys().size());
    return IntStream.range(0, groups.rowCount())
            .mapToObj(
                row ->
                    keys.stream()
                        .map(key -> isZero(key.get(row)) ? (Object) 0.0 : key.get(row))
                        .toList())
            .distinct()
            .count()
        == groups.rowCount();
  }

  /** The cluster has a bucket for each sign of zero. */
  private static boolean isZero(@Nullable Object key) {
    return key instanceof Number number && number.doubleValue() == 0;
  }

  private GaveUpException giveUp(String reason) {
    searches.hints().put(GAVE_UP, shape, 1, Hints.BRIEFLY);
    return new GaveUpException(reason);
  }
}
