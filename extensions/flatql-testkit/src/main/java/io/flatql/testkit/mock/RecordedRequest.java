package io.flatql.testkit.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A request that reached the mock.
 *
 * @param method such as {@code POST}
 * @param path still encoded, without parameters
 * @param parameters those of the URL, decoded
 * @param headers by name, in any case
 * @param body the text that was sent, which may be empty
 */
public record RecordedRequest(
    String method,
    String path,
    Map<String, String> parameters,
    Map<String, String> headers,
    String body) {

  static RecordedRequest of(String method, String pathAndParameters, String body) {
    String[] parts = pathAndParameters.split("[?&]");
    Map<String, String> parameters = new HashMap<>();
    for (int i = 1; i < parts.length; i++) {
      String[] pair = parts[i].split("=", 2);
      parameters.put(pair[0], pair.length == 1 ? "true" : decode(pair[1]));
    }
    return new RecordedRequest(method, parts[0], parameters, Map.of(), body);
  }

  /** The body as a tree; of a multi-search, only its first line. */
  public JsonNode json() {
    return Json.parse(body);
  }

  List<String> segments() {
    return Stream.of(path.split("/")).skip(1).map(RecordedRequest::decode).toList();
  }

  boolean isSet(String parameter) {
    return "true".equals(parameters.get(parameter));
  }

  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
