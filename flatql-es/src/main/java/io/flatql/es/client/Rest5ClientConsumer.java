package io.flatql.es.client;

import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.rest5_client.low_level.RequestOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Receives a reply into a {@link ReplyBuffer}, for the {@code Rest5Client} of client 9. */
final class Rest5ClientConsumer implements AsyncResponseConsumer<ClassicHttpResponse> {
  private final ReplyBuffer body;
  private volatile @Nullable Head head;

  /** A response whose body is still to come, and who waits for it. */
  private record Head(
      ClassicHttpResponse response,
      EntityDetails entity,
      FutureCallback<ClassicHttpResponse> result) {}

  Rest5ClientConsumer(ReplyBuffer body) {
    this.body = body;
  }

  static void install(TransportOptions.Builder options, ReplyBuffer body) {
    try {
      // FlatQL is compiled against client 8, which lacks the class of these options.
      Object builder =
          options.getClass().getMethod("restClientRequestOptionsBuilder").invoke(options);
      ((RequestOptions.Builder) builder)
          .setHttpAsyncResponseConsumerFactory(() -> new Rest5ClientConsumer(body));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of the client has unknown options", e);
    }
  }

  @Override
  public void consumeResponse(
      HttpResponse received,
      @Nullable EntityDetails entity,
      HttpContext context,
      FutureCallback<ClassicHttpResponse> result) {
    ClassicHttpResponse response =
        new BasicClassicHttpResponse(received.getCode(), received.getReasonPhrase());
    response.setVersion(received.getVersion());
    response.setHeaders(received.getHeaders());
    body.clear();
    if (entity == null) {
      result.completed(response);
    } else {
      head = new Head(response, entity, result);
    }
  }

  @Override
  public void informationResponse(HttpResponse response, HttpContext context) {}

  @Override
  public void updateCapacity(CapacityChannel channel) throws IOException {
    channel.update(Integer.MAX_VALUE);
  }

  @Override
  public void consume(ByteBuffer chunk) {
    body.add(chunk);
  }

  @Override
  public void streamEnd(@Nullable List<? extends Header> trailers) throws IOException {
    Head whole = Objects.requireNonNull(head);
    whole
        .response()
        .setEntity(
            new ByteArrayEntity(
                body.takeContent().readAllBytes(),
                ContentType.parseLenient(whole.entity().getContentType()),
                whole.entity().getContentEncoding()));
    whole.result().completed(whole.response());
  }

  @Override
  public void failed(Exception cause) {
    Head waiting = head;
    if (waiting != null) {
      waiting.result().failed(cause);
    }
  }

  @Override
  public void releaseResources() {
    head = null;
  }
}
