package io.flatql.es.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Opens, renews and closes the points in time of one statement. Closing it closes all that it still
 * owns, and any whose opening reply comes later. Thread-safe.
 */
public final class PointsInTime implements AutoCloseable {
  private final Requests requests;
  private final ClusterProfile profile;
  private final Set<PointInTime> owned = new HashSet<>();
  private boolean isClosed;
  private final AtomicBoolean isCongested = new AtomicBoolean();

  /** Close the result before the requests, which then wait for the cluster. */
  public PointsInTime(Requests requests, ClusterProfile profile) {
    this.requests = requests;
    this.profile = profile;
  }

  /**
   * Opens a point in time, and waits for it.
   *
   * @param indexFilter rules out indices, if the server can
   * @param labeller sees the request, and returns what to send
   */
  public PointInTime open(
      String target,
      @Nullable JsonNode indexFilter,
      Duration keepAlive,
      UnaryOperator<Request> labeller) {
    Request request =
        Request.to(Api.OPEN_POINT_IN_TIME, target)
            .withParameter("keep_alive", PointInTime.text(keepAlive));
    if (indexFilter != null && profile.can(Capability.FILTERED_SNAPSHOTS)) {
      try {
        return open(labeller.apply(request.withBody(object().set("index_filter", indexFilter))));
      } catch (ClusterException failure) {
        if (!profile.learnFrom(failure).contains(Capability.FILTERED_SNAPSHOTS)) {
          throw failure;
        }
      }
    }
    return open(labeller.apply(request));
  }

  /** Starts the keep-alive again. */
  public CompletableFuture<Reply> renew(PointInTime point, Duration keepAlive) {
    // A search that can match nothing would skip the shards, and so not renew their contexts.
    ObjectNode search =
        object()
            .put("size", 1)
            .put("track_total_hits", false)
            .put("stored_fields", "_none_")
            .put("terminate_after", 1);
    point.pin(search, keepAlive);
    return search(
        point,
        Request.to(Api.SEARCH)
            .withParameter("allow_partial_search_results", false)
            .withPurpose(RequestPurpose.POINT_IN_TIME)
            .withBody(search));
  }

  /** Lets a point in time outlive the statement. Whoever has its id then closes it. */
  public synchronized void disown(PointInTime point) {
    owned.remove(point);
  }

  /** Starts to close a point in time, whoever opened it. It never fails. */
  public void close(PointInTime point) {
    disown(point);
    requests.release(Request.to(Api.CLOSE_POINT_IN_TIME).withBody(object().put("id", point.id())));
  }

  @Override
  public void close() {
    List<PointInTime> left;
    synchronized (this) {
      isClosed = true;
      left = List.copyOf(owned);
    }
    left.forEach(this::close);
  }

  /** Whether a point in time has expired before its first search could be sent. */
  boolean isCongested() {
    return isCongested.get();
  }

  /** Records that, and returns true the first time. */
  boolean noteCongestion() {
    return !isCongested.getAndSet(true);
  }

  synchronized boolean owns(PointInTime point) {
    return owned.contains(point);
  }

  /** Sends a search that is pinned to the point in time, and follows the id in its reply. */
  CompletableFuture<Reply> search(PointInTime point, Request request) {
    String filter = request.parameters().get("filter_path");
    CompletableFuture<Reply> reply =
        requests.send(
            filter == null
                ? request
                : request.withParameter("filter_path", filter + "," + PointInTime.ID_FIELD));
    var unused = reply.thenAccept(point::follow);
    return reply;
  }

  private PointInTime open(Request request) {
    CompletableFuture<PointInTime> opened = new CompletableFuture<>();
    requests.await(requests.acquire(request, reply -> opened.complete(adopt(reply))));
    return opened.join();
  }

  private PointInTime adopt(Reply opening) {
    PointInTime point = new PointInTime(opening.tree().path("id").asText());
    synchronized (this) {
      if (!isClosed) {
        owned.add(point);
        return point;
      }
    }
    close(point);
    return point;
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
