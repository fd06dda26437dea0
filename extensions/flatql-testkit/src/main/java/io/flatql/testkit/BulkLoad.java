package io.flatql.testkit;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.io.StringWriter;
import java.time.temporal.Temporal;
import java.util.Map;

/** Sends documents through the bulk API, with their numbers spelled as they were given. */
final class BulkLoad {
  private static final int BATCH_CHARACTERS = 2 << 20;
  private static final Map<String, String> METADATA = Map.of("_id", "_id", "_routing", "routing");
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(
              new SimpleModule().addSerializer(Temporal.class, ToStringSerializer.instance));

  private BulkLoad() {}

  static void run(TestElasticsearch target, String indexPath, Iterable<?> documents) {
    StringBuilder batch = new StringBuilder();
    for (Object document : documents) {
      if (batch.length() >= BATCH_CHARACTERS) {
        send(target, indexPath, batch);
      }
      try {
        append(document instanceof String json ? json : MAPPER.writeValueAsString(document), batch);
      } catch (IOException e) {
        throw new IllegalArgumentException("Cannot load this document: " + document, e);
      }
    }
    if (!batch.isEmpty()) {
      send(target, indexPath, batch);
      target.request("POST", indexPath + "/_refresh");
    }
  }

  private static void append(String json, StringBuilder batch) throws IOException {
    ObjectNode metadata = MAPPER.createObjectNode();
    StringWriter source = new StringWriter();
    try (JsonParser parser = MAPPER.createParser(json);
        JsonGenerator generator = MAPPER.createGenerator(source)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.FIELD_NAME
            && parser.getParsingContext().getNestingDepth() == 1
            && METADATA.containsKey(parser.currentName())) {
          String name = METADATA.get(parser.currentName());
          parser.nextToken();
          metadata.put(name, parser.getText());
        } else if (token.isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
      }
    }
    // A data stream takes only "create", and only "index" replaces a document.
    ObjectNode action =
        MAPPER.createObjectNode().set(metadata.has("_id") ? "index" : "create", metadata);
    batch.append(MAPPER.writeValueAsString(action)).append('\n').append(source).append('\n');
  }

  private static void send(TestElasticsearch target, String indexPath, StringBuilder batch) {
    JsonNode reply =
        target.request("POST", indexPath + "/_bulk?filter_path=items.*.error", batch.toString());
    JsonNode error = reply.findValue("error");
    if (error != null) {
      throw new IllegalStateException("Elasticsearch refused a document: " + error);
    }
    batch.setLength(0);
  }
}
