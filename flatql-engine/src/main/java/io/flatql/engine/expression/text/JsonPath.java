package io.flatql.engine.expression.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in a JSON document: a path such as {@code $.a[0]}, a pointer such as /a/0, or a key. With
 * a wildcard, as in {@code $[*].a}, it is any number of places.
 */
public final class JsonPath {
  private static final Pattern STEP =
      Pattern.compile(
          """
          (?<members> \\.\\*(?!\\*) ) | (?<elements> \\[\\*\\] ) | (?<descendants> \\.\\*\\* | \\.(?=\\.) )
          | \\."(?<quoted> (?: [^"\\\\] | \\\\. )++ )" | \\.(?<key> [^.\\["*][^.\\[]* )
          | \\[ (?: \\#?(?<back> -\\d{1,9} ) | (?<index> \\d{1,9} ) ) \\]""",
          Pattern.COMMENTS);

  /** Each step gives the values that it leads to from one value. */
  private final List<BiConsumer<JsonNode, Consumer<JsonNode>>> steps = new ArrayList<>();

  private boolean hasWildcard;

  public JsonPath(String path) {
    if (path.startsWith("$")) {
      addSteps(path);
    } else {
      addStep(
          path.isEmpty() || path.startsWith("/") ? node -> node.at(path) : node -> node.path(path));
    }
  }

  public boolean hasWildcard() {
    return hasWildcard;
  }

  /** The values at this place: at most one, unless there is a wildcard. */
  public List<JsonNode> find(JsonNode document, FunctionLimits limits) {
    List<JsonNode> found = List.of(document);
    for (BiConsumer<JsonNode, Consumer<JsonNode>> step : steps) {
      List<JsonNode> next = new ArrayList<>();
      for (JsonNode node : found) {
        int before = next.size();
        step.accept(node, next::add);
        if (hasWildcard) {
          limits.willProduce((double) (next.size() - before) * Integer.BYTES);
        }
      }
      found = next;
    }
    return found;
  }

  private void addSteps(String path) {
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      if (!step.region(at, path.length()).lookingAt()) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE,
            "Cannot follow the JSON path '%s' from position %d; write it like $.a.\"b c\"[0]"
                .formatted(path, at + 1));
      }
      addStep(step);
    }
  }

  private void addStep(Matcher step) {
    String quoted = step.group("quoted");
    String key = quoted != null ? quoted.replaceAll("\\\\([\"\\\\])", "$1") : step.group("key");
    String position = step.group("back") != null ? step.group("back") : step.group("index");
    if (key != null) {
      addStep(node -> node.path(key));
    } else if (position != null) {
      int index = Integer.parseInt(position);
      addStep(node -> node.path(index < 0 ? node.size() + index : index));
    } else if (step.group("descendants") != null) {
      hasWildcard = true;
      steps.add(JsonPath::descend);
    } else {
      boolean ofArray = step.group("elements") != null;
      hasWildcard = true;
      steps.add(
          (node, found) -> {
            if (node.isArray() == ofArray) {
              node.forEach(found);
            }
          });
    }
  }

  private void addStep(UnaryOperator<JsonNode> step) {
    steps.add(
        (node, found) -> {
          JsonNode next = step.apply(node);
          if (!next.isMissingNode()) {
            found.accept(next);
          }
        });
  }

  /** The value and all that it holds, level by level. */
  private static void descend(JsonNode root, Consumer<JsonNode> found) {
    Deque<JsonNode> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      JsonNode node = open.remove();
      found.accept(node);
      node.forEach(open::add);
    }
  }
}
