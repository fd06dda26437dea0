package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.profile.Capability;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.es.read.scan.Searches;
import io.flatql.es.table.ResolvedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/**
 * Sends the requests of a read by ES|QL. Hits can do the same work, so a failure is never raised,
 * only noted, and remembered if it would happen again.
 */
final class EsqlAccess implements AutoCloseable {
  private static final String FAILURE = "failure of ES|QL";

  /** The shards of a point in time, and how many of them a search does not rule out. */
  record Shards(int total, int searched) {
    static Shards of(JsonNode reply) {
      int total = reply.at("/_shards/total").asInt();
      return new Shards(total, total - reply.at("/_shards/skipped").asInt());
    }
  }

  private final Searches searches;
  private final ResolvedTable table;
  private final String statement;
  private final List<CompletableFuture<Reply>> outstanding = new ArrayList<>();

  EsqlAccess(Searches searches, String statement) {
    this.searches = searches;
    this.table = searches.table();
    this.statement = statement;
  }

  boolean isWorthTrying() {
    return searches.can(Capability.ESQL)
        && table.profile().can(Capability.ESQL)
        && searches.hints().number(FAILURE, statement).isEmpty();
  }

  CompletableFuture<Reply> send(String shape, Request request) {
    CompletableFuture<Reply> pending = searches.send(shape, request);
    outstanding.add(pending);
    return pending;
  }

  /** Shards that a search rules out are always skipped, so that the others keep their slices. */
  CompletableFuture<Reply> sendPinned(String shape, ObjectNode search) {
    Request request = searches.pinned(search).withPurpose(RequestPurpose.GUARD);
    return send(
        shape,
        table.indices().size() == 1 ? request : request.withParameter("pre_filter_shard_size", 1));
  }

  CompletableFuture<Reply> sendTo(ShardCopy copy, String shape, ObjectNode search) {
    Request request = searches.live(search).withPurpose(RequestPurpose.GUARD);
    return send(shape, request.withParameter("preference", copy.preference()));
  }

  /**
   * The answers of the shards at the point in time, in order, up to the first that fails. A point
   * in time takes no preference, but as many slices as shards are a shard each.
   */
  List<JsonNode> askEachShard(String shape, Shards shards, IntFunction<ObjectNode> search) {
    List<CompletableFuture<Reply>> pending = new ArrayList<>();
    for (int shard = 0; shard < shards.searched(); shard++) {
      ObjectNode body = search.apply(shard);
      if (shards.total() > 1) {
        body.putObject("slice").put("id", shard).put("max", shards.total());
      }
      pending.add(sendPinned(shape, body));
    }
    return pending.stream()
        .map(this::awaitSearch)
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  /** The reply, or nothing if the request failed. */
  Optional<Reply> await(CompletableFuture<Reply> pending) {
    try {
      Reply reply = table.requests().await(pending);
      outstanding.removeIf(CompletableFuture::isDone);
      searches.trace().addReply(reply.byteCount(), reply.elapsed().toNanos());
      return Optional.of(reply);
    } catch (ClusterException failure) {
      boolean isGone =
          failure.hasType("index_not_found_exception")
              || failure.hasType("search_context_missing_exception");
      if (isGone || failure.isTransient()) {
        note(String.valueOf(failure.getMessage()));
      } else {
        table.profile().learnFromEsql(failure);
        avoid(String.valueOf(failure.getMessage()));
      }
      return Optional.empty();
    }
  }

  /** The whole answer to a search without hits to decode, or nothing if it failed. */
  Optional<JsonNode> awaitSearch(CompletableFuture<Reply> pending) {
    return await(pending).map(reply -> searches.checked(reply.tree()));
  }

  /** Keeps the same statement from ES|QL for a while. */
  void avoid(String reason) {
    searches.hints().put(FAILURE, statement, 1, PlanningHints.BRIEFLY);
    note(reason);
  }

  void note(String reason) {
    searches.trace().addNotPushed("reading by ES|QL", reason);
  }

  /** Gives up the requests that nobody has waited for. */
  @Override
  public void close() {
    outstanding.forEach(pending -> pending.cancel(false));
    outstanding.clear();
  }
}
