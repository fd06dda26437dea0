package io.flatql.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.sun.net.httpserver.HttpExchange;
import io.flatql.FlatQLException;
import io.flatql.cli.files.TextInput;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;

/** One request of the page, and its reply: a file, or JSON values with one on each line. */
final class ConsoleCall {
  private static final int MOST_REQUEST_MEGABYTES = 16;
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModule(new SimpleModule().addSerializer(Duration.class, new Milliseconds()));

  private final HttpExchange exchange;

  ConsoleCall(HttpExchange exchange) {
    this.exchange = exchange;
  }

  JsonNode readBody() {
    try {
      return JSON.readTree(
          TextInput.read(exchange.getRequestBody(), UTF_8, MOST_REQUEST_MEGABYTES));
    } catch (IOException unreadable) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "Cannot read the request: " + unreadable.getMessage());
    }
  }

  boolean hasBegun() {
    return exchange.getResponseCode() > 0;
  }

  OutputStream begin(int status, String mediaType) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", mediaType + "; charset=utf-8");
    exchange.sendResponseHeaders(status, 0);
    return exchange.getResponseBody();
  }

  /** Sends a value at once. Any thread may call it. */
  synchronized void send(Object value) throws IOException {
    OutputStream out = hasBegun() ? exchange.getResponseBody() : begin(200, "application/json");
    out.write(JSON.writeValueAsBytes(value));
    out.write('\n');
    out.flush();
  }

  void refuse(int status, String message) throws IOException {
    begin(status, "application/json");
    send(Map.of("message", message));
  }

  private static final class Milliseconds extends JsonSerializer<Duration> {
    @Override
    public void serialize(Duration time, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      json.writeNumber(time.toNanos() / 1e6);
    }
  }
}
