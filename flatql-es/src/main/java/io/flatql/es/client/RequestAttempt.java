package io.flatql.es.client;

import co.elastic.clients.transport.Transport;
import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.endpoints.BinaryEndpoint;
import co.elastic.clients.transport.endpoints.BinaryResponse;
import co.elastic.clients.util.BinaryData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One trip of a request through the client's transport. It is its own endpoint because the
 * transport shows a reply's status only to {@link #isError}.
 */
final class RequestAttempt extends BinaryEndpoint<Request> {
  private static final int FIRST_FAILING_STATUS = 300;
  private static final String REST_CLIENT_OPTIONS =
      "co.elastic.clients.transport.rest_client.RestClientOptions$Builder";
  private static final String REST5_CLIENT_OPTIONS =
      "co.elastic.clients.transport.rest5_client.Rest5ClientOptions$Builder";

  private final Request request;
  private final ReplyMemory memory;
  private final ReplyBuffer received;
  private final CompletableFuture<Reply> outcome = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private volatile @Nullable CompletableFuture<BinaryResponse> exchange;
  private volatile List<String> warnings = List.of();
  private volatile int status;
  private volatile long length;
  private volatile boolean isOnRestClient;

  RequestAttempt(Request request, byte[] body, ReplyMemory memory) {
    super(
        "flatql/" + request.api().name().toLowerCase(Locale.ROOT),
        Request::method,
        Request::path,
        unused -> Map.of(),
        Request::parameters,
        unused -> Map.of(),
        unused -> body.length == 0 ? null : BinaryData.of(body, ReplyFormat.JSON.mediaType()),
        request);
    this.request = request;
    this.memory = memory;
    this.received = new ReplyBuffer(memory::tryHold);
  }

  /** Fails only with a {@link ClusterException}. */
  CompletableFuture<Reply> outcome() {
    return outcome;
  }

  void start(Transport transport, TransportOptions statementOptions) {
    try {
      CompletableFuture<BinaryResponse> started =
          transport.performRequestAsync(request, this, options(statementOptions));
      exchange = started;
      var unused = started.whenComplete(this::finish);
    } catch (RuntimeException e) {
      finish(null, e);
    }
  }

  /**
   * Closes the connection, which also makes the cluster stop the search. Client 9 does so only for
   * a connection's first request; a later one keeps its connection until the cluster answers.
   */
  void abort() {
    CompletableFuture<BinaryResponse> started = exchange;
    if (started != null) {
      started.cancel(true);
    }
  }

  /** Whether aborting it while it waits for a connection can cost the pool one, as in client 8. */
  boolean needsConnectionToAbort() {
    return isOnRestClient;
  }

  /** The HTTP status, or 0 if no reply has come. */
  int status() {
    return status;
  }

  /** The size of the reply's body. */
  long length() {
    return length;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Never, as the client would lose the reason of an error that is not in JSON. */
  @Override
  public boolean isError(int statusCode) {
    status = statusCode;
    return false;
  }

  /** Plain media types, unlike the client's versioned ones, suit nodes of both major versions. */
  private TransportOptions options(TransportOptions statementOptions) {
    ReplyFormat accepted =
        request.format() == ReplyFormat.ARROW ? ReplyFormat.JSON : request.format();
    TransportOptions.Builder options = statementOptions.toBuilder();
    // By name, since an application has the library of only one of these transports.
    isOnRestClient = options.getClass().getName().equals(REST_CLIENT_OPTIONS);
    if (isOnRestClient) {
      RestClientConsumer.install(options, received);
    } else if (options.getClass().getName().equals(REST5_CLIENT_OPTIONS)) {
      Rest5ClientConsumer.install(options, received);
    }
    return options
        .setHeader("Accept", accepted.mediaType())
        .setHeader("Content-Type", ReplyFormat.JSON.mediaType())
        .onWarnings(
            headers -> {
              warnings = List.copyOf(headers);
              return false;
            })
        .build();
  }

  private void finish(@Nullable BinaryResponse response, @Nullable Throwable failure) {
    length = received.length();
    if (received.isDropped()) {
      outcome.completeExceptionally(ClusterException.dropped(request, length));
      return;
    }
    if (response == null) {
      fail(failure == null ? new IllegalStateException("The transport gave no reply") : failure);
      return;
    }
    try (response) {
      byte[] bytes = read(response.content());
      length = bytes.length;
      if (length > memory.limit()) {
        outcome.completeExceptionally(ClusterException.dropped(request, length));
        return;
      }
      ReplyFormat format = ReplyFormat.ofContentType(response.contentType());
      if (status < FIRST_FAILING_STATUS) {
        outcome.complete(new Reply(bytes, format, elapsed(), warnings, memory::close));
      } else {
        outcome.completeExceptionally(ErrorReply.parse(status, bytes, format, request.target()));
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // Anything lost on an I/O thread would leave the statement waiting.
      fail(e);
    }
  }

  /** A body that came compressed, or through another transport, has not been measured yet. */
  private byte[] read(InputStream content) throws IOException {
    byte[] bytes =
        content instanceof ByteArrayInputStream
            ? content.readAllBytes()
            : content.readNBytes((int) memory.limit() + 1);
    boolean unused = memory.tryHold(bytes.length);
    return bytes;
  }

  private void fail(Throwable failure) {
    outcome.completeExceptionally(
        status < FIRST_FAILING_STATUS
            ? ClientFailures.interpret(failure, request)
            : ErrorReply.parse(status, new byte[0], ReplyFormat.JSON, request.target()));
  }
}
