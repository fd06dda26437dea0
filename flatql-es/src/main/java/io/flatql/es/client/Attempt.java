package io.flatql.es.client;

import co.elastic.clients.transport.Transport;
import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.endpoints.BinaryEndpoint;
import co.elastic.clients.transport.endpoints.BinaryResponse;
import co.elastic.clients.util.BinaryData;
import java.io.IOException;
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
final class Attempt extends BinaryEndpoint<Request> {
  private static final int FIRST_FAILING_STATUS = 300;
  private static final String REST_CLIENT_OPTIONS =
      "co.elastic.clients.transport.rest_client.RestClientOptions$Builder";

  private final Request request;
  private final CompletableFuture<Reply> outcome = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private volatile @Nullable CompletableFuture<BinaryResponse> exchange;
  private volatile List<String> warnings = List.of();
  private volatile int status;
  private volatile long length;

  Attempt(Request request, byte[] body) {
    super(
        "flatql/" + request.api().name().toLowerCase(Locale.ROOT),
        Request::method,
        Request::path,
        unused -> Map.of(),
        Request::parameters,
        unused -> Map.of(),
        unused -> body.length == 0 ? null : BinaryData.of(body, Format.JSON.mediaType()),
        request);
    this.request = request;
  }

  /** Sends the request. The future fails only with a {@link ClusterException}. */
  CompletableFuture<Reply> start(Transport transport, TransportOptions statementOptions) {
    try {
      CompletableFuture<BinaryResponse> started =
          transport.performRequestAsync(request, this, options(statementOptions));
      exchange = started;
      var unused = started.whenComplete(this::finish);
    } catch (RuntimeException e) {
      finish(null, e);
    }
    return outcome;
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
    Format accepted = request.format() == Format.ARROW ? Format.JSON : request.format();
    TransportOptions.Builder options = statementOptions.toBuilder();
    // By name, since an application on client 9 may lack that class's library.
    if (request.isShrinkable() && options.getClass().getName().equals(REST_CLIENT_OPTIONS)) {
      BoundedConsumer.install(options, request.replyLimit(), bytes -> length = bytes);
    }
    return options
        .setHeader("Accept", accepted.mediaType())
        .setHeader("Content-Type", Format.JSON.mediaType())
        .onWarnings(
            received -> {
              warnings = List.copyOf(received);
              return false;
            })
        .build();
  }

  private void finish(@Nullable BinaryResponse response, @Nullable Throwable failure) {
    if (length > request.replyLimit()) {
      outcome.completeExceptionally(ClusterException.dropped(request, length));
      return;
    }
    if (response == null) {
      fail(failure == null ? new IllegalStateException("The transport gave no reply") : failure);
      return;
    }
    try (response) {
      byte[] bytes = response.content().readAllBytes();
      length = bytes.length;
      Format format = Format.ofContentType(response.contentType());
      if (status < FIRST_FAILING_STATUS) {
        outcome.complete(new Reply(bytes, format, elapsed(), warnings));
      } else {
        outcome.completeExceptionally(ErrorReply.parse(status, bytes, format, request.target()));
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // Anything lost on an I/O thread would leave the statement waiting.
      fail(e);
    }
  }

  private void fail(Throwable failure) {
    outcome.completeExceptionally(
        status < FIRST_FAILING_STATUS
            ? ClientFailures.interpret(failure, request)
            : ErrorReply.parse(status, new byte[0], Format.JSON, request.target()));
  }
}
