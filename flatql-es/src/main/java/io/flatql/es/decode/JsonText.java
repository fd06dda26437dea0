package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.util.function.UnaryOperator;

/** A value as compact JSON, to be a cell or to be read by several decoders in turn. */
final class JsonText {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private static final ObjectMapper TREES = new ObjectMapper();

  private JsonText() {}

  /** The text of the current value, with numbers as they are spelt. */
  static String of(JsonParser parser) throws IOException {
    return of(parser, number -> number);
  }

  /** The same, with each number as the function spells it. */
  static String of(JsonParser parser, UnaryOperator<String> numbers) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator writer = JSON.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          writer.writeNumber(numbers.apply(parser.getText()));
        } else {
          writer.copyCurrentEvent(parser);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }
    return text.toString();
  }

  /** The current value as a tree. */
  static JsonNode tree(JsonParser parser) throws IOException {
    return TREES.readTree(parser);
  }

  /** A parser on the first token of the text. */
  static JsonParser parse(String json) throws IOException {
    JsonParser parser = JSON.createParser(json);
    parser.nextToken();
    return parser;
  }
}
