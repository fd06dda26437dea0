package io.flatql.testkit.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.http.TransportHttpClient;
import co.elastic.clients.util.BinaryData;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.Faults;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Stands where the HTTP library would, in clients 8 and 9 alike, and answers on the caller's
 * thread.
 */
final class MemoryHttpClient implements TransportHttpClient {
  private static final String JSON = "application/json";
  private static final int OK = 200;

  private final Endpoints endpoints;
  private final Faults faults;
  private final Queue<RecordedRequest> recorded = new ConcurrentLinkedQueue<>();

  MemoryHttpClient(Endpoints endpoints, Faults faults) {
    this.endpoints = endpoints;
    this.faults = faults;
  }

  List<RecordedRequest> recorded() {
    return List.copyOf(recorded);
  }

  void clearRecorded() {
    recorded.clear();
  }

  @Override
  public Response performRequest(
      String endpointId, @Nullable Node node, Request request, TransportOptions options)
      throws IOException {
    try {
      return performRequestAsync(endpointId, node, request, options).join();
    } catch (CompletionException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public CompletableFuture<Response> performRequestAsync(
      String endpointId, @Nullable Node node, Request request, TransportOptions options) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(request.headers());
    options.headers().forEach(header -> headers.put(header.getKey(), header.getValue()));
    RecordedRequest received =
        new RecordedRequest(
            request.method(),
            request.path(),
            Map.copyOf(request.queryParams()),
            Collections.unmodifiableMap(headers),
            text(request.body()));
    recorded.add(received);
    return faults.decide(request.path()).thenApply(fault -> respond(received, fault));
  }

  @Override
  public void close() {}

  private Response respond(RecordedRequest request, Optional<Fault> fate) {
    if (fate.isEmpty()) {
      return answer(request);
    }
    Fault fault = fate.get();
    if (fault.status() > 0) {
      return new MemoryResponse(fault.status(), fault.contentType(), fault.body());
    }
    if (fault == Fault.TRUNCATED) {
      Response unused = answer(request);
    }
    throw new CompletionException(new IOException(fault.body()));
  }

  private Response answer(RecordedRequest request) {
    try {
      return new MemoryResponse(OK, JSON, endpoints.answer(request).toString());
    } catch (ErrorReplyException refusal) {
      return new MemoryResponse(refusal.status(), JSON, refusal.toReply().toString());
    }
  }

  private static String text(@Nullable Iterable<ByteBuffer> body) {
    StringBuilder text = new StringBuilder();
    if (body != null) {
      body.forEach(buffer -> text.append(UTF_8.decode(buffer.duplicate())));
    }
    return text.toString();
  }

  private record MemoryResponse(int statusCode, String contentType, String text)
      implements Response {

    @Override
    public Node node() {
      return new Node("mock://memory/");
    }

    @Override
    public @Nullable String header(String name) {
      if (name.equalsIgnoreCase("X-Elastic-Product")) {
        return "Elasticsearch";
      }
      return name.equalsIgnoreCase("Content-Type") ? contentType : null;
    }

    @Override
    public List<String> headers(String name) {
      return Optional.ofNullable(header(name)).stream().toList();
    }

    @Override
    public BinaryData body() {
      return BinaryData.of(text.getBytes(UTF_8), contentType);
    }

    @Override
    public Object originalResponse() {
      return this;
    }

    @Override
    public void close() {}
  }
}
