package io.flatql.es.client;

import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.rest_client.RestClientOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.http.HttpEntity;
import org.apache.http.HttpResponse;
import org.apache.http.entity.BasicHttpEntity;
import org.apache.http.entity.ContentType;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.AbstractAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Receives a reply into a {@link ReplyBuffer}, for the {@code RestClient} of client 8. */
final class RestClientConsumer extends AbstractAsyncResponseConsumer<HttpResponse> {
  private static final int CHUNK_BYTES = 8 << 10;

  private final ReplyBuffer body;
  private @Nullable HttpResponse response;

  private RestClientConsumer(ReplyBuffer body) {
    this.body = body;
  }

  static void install(TransportOptions.Builder options, ReplyBuffer body) {
    ((RestClientOptions.Builder) options)
        .restClientRequestOptionsBuilder()
        .setHttpAsyncResponseConsumerFactory(() -> new RestClientConsumer(body));
  }

  @Override
  protected void onResponseReceived(HttpResponse received) {
    response = received;
    body.clear();
  }

  @Override
  protected void onEntityEnclosed(HttpEntity entity, @Nullable ContentType type) {}

  @Override
  protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    while (decoder.read(chunk.clear()) > 0) {
      body.add(chunk.flip());
    }
  }

  @Override
  protected HttpResponse buildResult(HttpContext context) {
    HttpResponse whole = Objects.requireNonNull(response);
    if (whole.getEntity() instanceof BasicHttpEntity entity) {
      entity.setContentLength(body.keptLength());
      entity.setContent(body.takeContent());
    }
    return whole;
  }

  @Override
  protected void releaseResources() {
    response = null;
  }
}
