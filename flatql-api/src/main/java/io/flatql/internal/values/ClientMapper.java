package io.flatql.internal.values;

import co.elastic.clients.json.JsonpMapper;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import jakarta.json.stream.JsonParser;
import java.io.StringReader;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects with the mapper of the application's client, so that its annotations, modules and
 * settings apply as they do to the client's own results.
 */
public record ClientMapper(JsonpMapper mapper) {
  /**
   * The object for a JSON text. A lone value fills an array or a collection of one.
   *
   * @param source what the text is, for messages
   */
  @Nullable Object read(String json, Type target, String source, String destination) {
    Class<?> raw = GenericTypes.erasure(target);
    boolean takesSeveral =
        Collection.class.isAssignableFrom(raw)
            || (raw.isArray() && raw != byte[].class && raw != char[].class);
    String text = takesSeveral && !json.stripLeading().startsWith("[") ? "[" + json + "]" : json;
    try (JsonParser parser = mapper.jsonProvider().createParser(new StringReader(text))) {
      return mapper.deserialize(parser, target);
    } catch (RuntimeException refused) {
      Throwable cause = Objects.requireNonNullElse(refused.getCause(), refused);
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "%s cannot be read as %s by the client's mapper: %s"
              .formatted(source, destination, cause.getMessage()),
          refused);
    }
  }
}
