package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.SearchReplies;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.pushdown.SourceKeywords;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.net.HttpURLConnection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Sends the requests of one scan, records them, and refuses a reply that is only part of an answer.
 */
public final class Searches implements SearchQueue.Sender {
  private final ResolvedTable table;
  private final Snapshot snapshot;
  private final ScanQuery query;
  private final ScanTrace trace;
  private final ExecutionContext context;

  public Searches(
      ResolvedTable table,
      Snapshot snapshot,
      ScanQuery query,
      ScanTrace trace,
      ExecutionContext context) {
    this.context = context;
    this.table = table;
    this.snapshot = snapshot;
    this.query = query;
    this.trace = trace;
  }

  @Override
  public ResolvedTable table() {
    return table;
  }

  @Override
  public ScanTrace trace() {
    return trace;
  }

  @Override
  public PlanningHints hints() {
    return new PlanningHints(table);
  }

  public Set<Capability> capabilities() {
    return query.capabilities();
  }

  /**
   * Whether a request for one group of indices also goes to indices that map the columns otherwise.
   */
  public boolean reachesOtherMappings() {
    return query.groups().stream()
        .anyMatch(own -> own.group().indices().size() < table.indices().size());
  }

  public boolean can(Capability capability) {
    return query.capabilities().contains(capability);
  }

  /**
   * The most hits in a page. Every index of the table checks it, even one that the query rules out.
   */
  public int maxResultWindow() {
    return table.indices().stream().mapToInt(ConcreteIndex::maxResultWindow).min().orElseThrow();
  }

  /** Whether a read that takes one request may do without the point in time. */
  public boolean mayStandAlone() {
    return !snapshot.isRequired() && query.groups().size() == 1;
  }

  /** A search of the table as it is now. */
  @Override
  public Request live(ObjectNode body) {
    SourceKeywords.defineIn(body);
    Request search = Request.to(Api.SEARCH, table.target());
    if (!query.routing().isEmpty() && table.isRoutable()) {
      search = search.withParameter("routing", String.join(",", query.routing()));
    }
    return whole(search, body).withParameter("allow_no_indices", false).withBody(body);
  }

  /** A search at the statement's point in time. */
  @Override
  public Request pinned(ObjectNode body) {

    SourceKeywords.defineIn(body);
    try {
      snapshot.pin(
          body,
          query.timeFilter(),
          opening -> {
            record("open", opening);
            return opening.withAlias(trace.alias());
          });
    } catch (ClusterException failure) {
      throw explained(failure.whileReading(table.target()));
    }
    return whole(Request.to(Api.SEARCH), body).withBody(body);
  }

  /** Opens the point in time now, so that it overlaps a request that is in flight. */
  public void openPointInTime() {
    pinned(Dsl.object());
  }

  /**
   * A search that may be all that a read needs. If the table is read more than once, it waits in
   * the {@link SearchQueue} with an empty {@code pit}, so its reply must be awaited with {@link
   * #await}.
   */
  public Request search(ObjectNode body, boolean pinned) {
    if (!pinned || !snapshot.isRequired() || snapshot.isOpen() || reachesOtherMappings()) {
      return pinned ? pinned(body) : live(body);
    }
    body.putObject("pit");
    return whole(Request.to(Api.SEARCH), body).withBody(body);
  }

  @Override
  public boolean mayStartAgain() {
    return context.holdsResult();
  }

  /** Sends a request, and records it under its shape. */
  @Override
  public CompletableFuture<Reply> send(String shape, Request request) {
    if (request.body().has("pit") && request.body().get("pit").isEmpty()) {
      return queue().add(this, shape, request);
    }
    record(shape, request);
    return table.send(request.withAlias(trace.alias()));
  }

  public void record(String shape, Request request) {
    trace.addRequest(shape, () -> shown(request));
  }

  private ScanTrace.Request shown(Request request) {
    JsonNode body = JsonTrees.shortened(request.body());
    String path = request.toString().substring(request.method().length() + 1);
    String target = table.target();
    String method = request.method();
    boolean isRead = request.purpose() == RequestPurpose.READ;
    return new ScanTrace.Request(
        request.method(),
        path,
        () -> body.isMissingNode() ? "" : body.toPrettyString(),
        isRead ? () -> ConsoleText.of(method, path, target, body) : null,
        1);
  }

  public Reply await(CompletableFuture<Reply> pending) {
    queue().prepare(pending);
    try {
      Reply reply = table.requests().await(pending);
      trace.addReply(reply.byteCount(), reply.elapsed().toNanos());
      return reply;
    } catch (ClusterException failure) {
      throw explained(failure.whileReading(table.target()));
    }
  }

  /** Waits for a reply that has no hits to decode. */
  public JsonNode awaitTree(CompletableFuture<Reply> pending) {
    return checked(await(pending).tree());
  }

  /** Counts the documents at the point in time. */
  public LongSupplier countPinned(JsonNode filter) {
    CompletableFuture<Reply> pending =
        send(
            "count at the point in time",
            search(countBody(filter), true).withPurpose(RequestPurpose.GUARD));
    return () -> total(awaitTree(pending));
  }

  public static ObjectNode countBody(JsonNode filter) {
    return Dsl.object().put("size", 0).put("track_total_hits", true).set("query", filter);
  }

  public static long total(JsonNode reply) {
    return reply.at("/hits/total/value").asLong();
  }

  public JsonNode checked(JsonNode reply) {
    try {
      return SearchReplies.requireWhole(reply, table.target());
    } catch (ClusterException failure) {
      throw table.searchFailed(failure);
    }
  }

  private SearchQueue queue() {
    return table.ofAttempt(SearchQueue.class, SearchQueue::new);
  }

  private QueryException explained(ClusterException failure) {
    QueryException cause = failure.isTooLarge() ? failure : table.searchFailed(failure);
    if (snapshot.isOpen() && cause.code() == ErrorCode.UNKNOWN_TABLE) {
      return new QueryException(
          ErrorCode.CLUSTER_ERROR,
          "The index %s was deleted while %s was being read"
              .formatted(failure.index(), table.target()),
          failure);
    }
    if (snapshot.isOpen()
        && failure.status() == HttpURLConnection.HTTP_FORBIDDEN
        && cause.code() == ErrorCode.ACCESS_DENIED) {
      return new QueryException(
          ErrorCode.ACCESS_DENIED,
          failure.getMessage()
              + ". A grant on an alias alone does not cover a point in time: grant read on the"
              + " indices behind it too, such as "
              + table.indices().get(0).name(),
          failure);
    }
    return cause;
  }

  private Request whole(Request search, ObjectNode body) {
    Request whole = search.withParameter("allow_partial_search_results", false);
    // The shards of other mappings must be skipped, because they may refuse the aggregation.
    return body.has("aggs") && reachesOtherMappings()
        ? whole.withParameter("pre_filter_shard_size", 1)
        : whole;
  }
}
