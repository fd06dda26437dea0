package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.schema.ResolvedTable;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The point in time at which a statement reads a table, opened only if it takes several requests.
 */
public final class Snapshot {
  public static final String KEEP_ALIVE = "5m";

  /** Short, because a point in time whose opening reply is lost can only expire. */
  private static final String FIRST_KEEP_ALIVE = "15s";

  private static final Duration FIRST_RENEWAL = Duration.ofSeconds(5);
  private static final Duration RENEWAL = Duration.ofMinutes(1);

  private final ResolvedTable table;
  private boolean requiredForAllReads;
  private @Nullable JsonNode openedFor;
  private volatile @Nullable String id;
  private volatile boolean closed;

  public Snapshot(ResolvedTable table) {
    this.table = table;
    this.id = table.sharedPointInTime().orElse(null);
    this.requiredForAllReads = id != null;
  }

  public void requireForAllReads() {
    requiredForAllReads = true;
  }

  boolean isOpen() {
    return id != null;
  }

  /** Whether even a read of one request must go through the point in time. */
  boolean isRequired() {
    return requiredForAllReads;
  }

  /**
   * The id, opening the point in time if need be.
   *
   * @param timeFilter rules out indices, unless other reads of the table may want them
   */
  String id(@Nullable JsonNode timeFilter, Searches searches) {
    String known = id;
    JsonNode indexFilter = requiredForAllReads ? null : timeFilter;
    if (known != null && (openedFor == null || openedFor.equals(indexFilter))) {
      return known;
    }
    // One opened for an earlier read that stood alone may lack indices that this read needs.
    if (known != null) {
      table.requests().closePointInTime(known);
    }
    openedFor = indexFilter;
    Request request =
        Request.to(Api.OPEN_POINT_IN_TIME, table.target())
            .withParameter("keep_alive", FIRST_KEEP_ALIVE);
    if (indexFilter != null) {
      request = request.withBody(Dsl.object().set("index_filter", indexFilter));
    }
    known = searches.await(searches.send("open", request)).tree().path("id").asText();
    id = known;
    renewLater(new WeakReference<>(this), FIRST_RENEWAL);
    return known;
  }

  public void close() {
    closed = true;
    String known = id;
    if (known != null && table.sharedPointInTime().isEmpty()) {
      table.requests().closePointInTime(known);
    }
  }

  /**
   * Keeps the point in time alive under a slow consumer, but not for a stream that was abandoned.
   */
  private static void renewLater(WeakReference<Snapshot> reference, Duration delay) {
    CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () -> {
              Snapshot snapshot = reference.get();
              if (snapshot != null && !snapshot.closed) {
                snapshot.renew();
                renewLater(reference, RENEWAL);
              }
            });
  }

  private void renew() {
    // Searching for nothing would skip the shards, and so not renew their contexts.
    ObjectNode body =
        Dsl.object()
            .put("size", 1)
            .put("track_total_hits", false)
            .put("stored_fields", "_none_")
            .put("terminate_after", 1);
    body.putObject("pit").put("id", id).put("keep_alive", KEEP_ALIVE);
    // A failure shows in the statement's next request.
    CompletableFuture<Reply> unused =
        table
            .requests()
            .send(Request.to(Api.SEARCH).withPurpose(RequestPurpose.POINT_IN_TIME).withBody(body));
  }
}
