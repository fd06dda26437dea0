package io.flatql.engine.expression.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.flatql.engine.expression.cast.JsonValues;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A place in a JSON document: a path such as {@code $.a[0]}, a pointer such as /a/0, or a key. */
public final class JsonPath {

  /** A quoted key, a plain key, or an index that may count back from the end. */
  private static final Pattern STEP =
      Pattern.compile("\\.\"([^\"]+)\"|\\.([^.\\[\"*][^.\\[]*)|\\[(?:#?(-\\d{1,9})|(\\d{1,9}))\\]");

  private final List<UnaryOperator<JsonNode>> steps = new ArrayList<>();

  public JsonPath(String path) {
    if (path.startsWith("$")) {
      addSteps(path);
    } else if (path.isEmpty() || path.startsWith("/")) {
      steps.add(node -> node.at(path));
    } else {
      steps.add(node -> node.path(path));
    }
  }

  /** The JSON at this place, or null if there is none. */
  public @Nullable String json(String document) {
    JsonNode node = find(document);
    return node.isMissingNode() ? null : node.toString();
  }

  /** The value at this place, a string without its quotes, or null if there is none. */
  public @Nullable String text(String document) {
    return JsonValues.plainText(find(document));
  }

  private void addSteps(String path) {
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      if (!step.find(at) || step.start() != at) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE,
            "Cannot follow the JSON path '%s' from position %d; write it like $.a.\"b c\"[0]"
                .formatted(path, at + 1));
      }
      String key = step.group(1) != null ? step.group(1) : step.group(2);
      if (key != null) {
        steps.add(node -> node.path(key));
      } else {
        int index = Integer.parseInt(step.group(3) != null ? step.group(3) : step.group(4));
        steps.add(node -> node.path(index < 0 ? node.size() + index : index));
      }
    }
  }

  private JsonNode find(String document) {
    JsonNode node = JsonValues.parse(document);
    for (UnaryOperator<JsonNode> step : steps) {
      node = step.apply(node);
    }
    return node;
  }
}
