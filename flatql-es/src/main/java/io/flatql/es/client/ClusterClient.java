package io.flatql.es.client;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.transport.DefaultTransportOptions;
import co.elastic.clients.transport.Transport;
import co.elastic.clients.transport.TransportOptions;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.engine.trace.RequestLog;
import io.flatql.es.telemetry.TraceContext;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * FlatQL's view of one of the application's clients. It holds the client's transport and options
 * but not the client, so it is collected with the client, and it never closes the transport.
 */
public final class ClusterClient {
  /** Leaves the application half of the ten connections that a client has to each node. */
  public static final int DEFAULT_PARALLEL_READS = 5;

  private static final String OPAQUE_ID = "X-Opaque-Id";
  private static final Map<ElasticsearchClient, ClusterClient> BY_CLIENT = new WeakHashMap<>();

  /** Clients that differ only in their options share a connection pool, and so a scheduler. */
  private static final Map<Transport, RequestScheduler> SCHEDULERS = new WeakHashMap<>();

  private final Transport transport;
  private final TransportOptions options;
  private final RequestScheduler scheduler;
  private final RetryPolicy patience;
  private final SharedState shared;

  ClusterClient(ElasticsearchClient client, RequestScheduler scheduler, RetryPolicy patience) {
    this.transport = client._transport();
    this.options =
        Objects.requireNonNullElse(client._transportOptions(), DefaultTransportOptions.EMPTY);
    this.scheduler = scheduler;
    this.patience = patience;
    this.shared = SharedState.of(transport, options);
  }

  /** The one instance for this client. No request is sent. */
  public static synchronized ClusterClient of(ElasticsearchClient client) {
    if (client._transport() == null) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "The ElasticsearchClient has no transport, as happens when it is a mock. FlatQL sends its"
              + " requests through the transport; in unit tests use MockElasticsearch from"
              + " flatql-testkit");
    }
    RequestScheduler scheduler =
        SCHEDULERS.computeIfAbsent(client._transport(), transport -> new RequestScheduler());
    return BY_CLIENT.computeIfAbsent(
        client, key -> new ClusterClient(key, scheduler, RetryPolicy.DEFAULT));
  }

  /**
   * The one value of a type, such as a cache, that is shared by the clients of one user and seen by
   * no other. The value must not refer to the application's client or its transport.
   */
  public <T> T shared(Class<T> type, Supplier<T> factory) {
    return shared.get(type, factory);
  }

  /** Starts requests that belong to no statement and have no time-out. The caller closes them. */
  public Requests open() {
    return open(new Cancellation(null));
  }

  /** Starts requests that belong to no statement. The caller closes the result. */
  public Requests open(Cancellation cancellation) {
    return open(
        cancellation,
        new RequestLog(),
        StatementMemory.unqueued(MemoryBudget.jvmDefault()),
        DEFAULT_PARALLEL_READS);
  }

  /**
   * Starts the requests of a statement. The caller closes the result.
   *
   * @param cancellation ends each wait for a reply
   * @param log records every request that is sent
   * @param memory counts the replies
   * @param parallelReads a further page waits while the pool has this many pages in flight
   */
  public Requests open(
      Cancellation cancellation, RequestLog log, StatementMemory memory, int parallelReads) {
    String statementId =
        "flatql-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    TransportOptions traced = options.toBuilder().setHeader(OPAQUE_ID, opaqueId()).build();
    return new Requests(
        new RetryingCall.Route(
            statementId,
            transport,
            traced,
            scheduler.newSender(parallelReads),
            patience,
            log,
            new MemoryAccount(memory, cancellation::check),
            TraceContext.keptOn(Runnable::run)),
        cancellation);
  }

  /**
   * Extends the application's own id, if it sets one, so that its tracing still finds us. The ids
   * must be few, since the cluster logs each deprecation warning once for each id.
   */
  private String opaqueId() {
    String id = "flatql";
    for (Map.Entry<String, String> header : options.headers()) {
      if (header.getKey().equalsIgnoreCase(OPAQUE_ID)) {
        return header.getValue() + "/" + id;
      }
    }
    return id;
  }
}
