package io.flatql.es.client;

import co.elastic.clients.transport.TransportOptions;
import co.elastic.clients.transport.rest_client.RestClientOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.apache.http.HttpEntity;
import org.apache.http.HttpResponse;
import org.apache.http.entity.BasicHttpEntity;
import org.apache.http.entity.ContentType;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.AbstractAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * Receives a reply for the low-level {@code RestClient}, and drops one that is too long. The
 * client's own limit misses replies that come in chunks, as those of searches do, and running out
 * of memory on its I/O thread would end the application's client for good.
 */
final class BoundedConsumer extends AbstractAsyncResponseConsumer<HttpResponse> {
  private static final int CHUNK_BYTES = 16 << 10;

  private final long limit;
  private final LongConsumer onLength;
  private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
  private Body body = new Body();
  private @Nullable HttpResponse response;
  private long length;

  private static final class Body extends ByteArrayOutputStream {
    ByteArrayInputStream withoutCopying() {
      return new ByteArrayInputStream(buf, 0, count);
    }
  }

  private BoundedConsumer(long limit, LongConsumer onLength) {
    this.limit = limit;
    this.onLength = onLength;
  }

  /** Has the reply received this way. {@code onLength} is told its length, dropped or not. */
  static void install(TransportOptions.Builder options, long limit, LongConsumer onLength) {
    ((RestClientOptions.Builder) options)
        .restClientRequestOptionsBuilder()
        .setHttpAsyncResponseConsumerFactory(() -> new BoundedConsumer(limit, onLength));
  }

  @Override
  protected void onResponseReceived(HttpResponse received) {
    response = received;
  }

  @Override
  protected void onEntityEnclosed(HttpEntity entity, @Nullable ContentType type) {}

  /** Reads on past the limit, since the client shuns a node whose reply was broken off. */
  @Override
  protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
    for (int read = decoder.read(chunk); read > 0; read = decoder.read(chunk)) {
      length += read;
      if (length <= limit) {
        body.write(chunk.array(), chunk.arrayOffset(), read);
      }
      chunk.clear();
    }
  }

  @Override
  protected HttpResponse buildResult(HttpContext context) {
    HttpResponse whole = Objects.requireNonNull(response);
    if (whole.getEntity() instanceof BasicHttpEntity entity) {
      entity.setContent(body.withoutCopying());
      entity.setContentLength(body.size());
    }
    onLength.accept(length);
    return whole;
  }

  @Override
  protected void releaseResources() {
    response = null;
    body = new Body();
  }
}
