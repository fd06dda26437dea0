package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.util.function.Consumer;

/** A value as compact JSON, to be a cell or to be read by several decoders in turn. */
final class JsonText {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private JsonText() {}

  /** The text of the current value, with numbers as they are spelt. */
  static String of(JsonParser parser) throws IOException {
    return of(parser, number -> {});
  }

  /** The same, showing each number to a listener. */
  static String of(JsonParser parser, Consumer<String> numbers) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator writer = JSON.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          numbers.accept(parser.getText());
          writer.writeNumber(parser.getText());
        } else {
          writer.copyCurrentEvent(parser);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }
    return text.toString();
  }

  /** A parser on the first token of the text. */
  static JsonParser parse(String json) throws IOException {
    JsonParser parser = JSON.createParser(json);
    parser.nextToken();
    return parser;
  }
}
