package io.flatql;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.flatql.planner.error.Nouns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Writes an {@link Explain} as text and as JSON. */
final class ExplainFormats {
  private static final String IN_ENGINE = "in the engine";
  private static final String GAP = "   ";

  private ExplainFormats() {}

  static String text(Explain explain) {
    List<Explain.Fetch> fetches = explain.fetches();
    int width =
        fetches.stream()
            .mapToInt(fetch -> label(fetch).length())
            .reduce(IN_ENGINE.length(), Math::max);
    StringBuilder text = new StringBuilder();
    BiConsumer<String, String> line =
        (label, rest) ->
            text.append(label)
                .append(" ".repeat(width - label.length()))
                .append(GAP)
                .append(rest)
                .append('\n');
    fetches.forEach(fetch -> line.accept(label(fetch), summary(fetch)));
    if (!explain.engineSteps().isEmpty()) {
      line.accept(IN_ENGINE, String.join(", ", explain.engineSteps()));
    }
    fetches.forEach(
        fetch ->
            fetch
                .notPushed()
                .forEach((work, reason) -> line.accept("not pushed", work + ": " + reason)));
    text.append('\n').append(explain.plan());
    for (Explain.Fetch fetch : fetches) {
      for (Explain.Request request : fetch.requests()) {
        String times = request.count() == 1 ? "" : ", the first of " + request.count() + " like it";
        text.append("\n# ")
            .append(label(fetch))
            .append(times)
            .append('\n')
            .append(request)
            .append('\n');
      }
    }
    return text.toString();
  }

  static String json(Explain explain) {
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("plan", explain.plan());
    explain.engineSteps().forEach(root.putArray("engineSteps")::add);
    ArrayNode fetches = root.putArray("fetches");
    for (Explain.Fetch fetch : explain.fetches()) {
      ObjectNode node =
          fetches
              .addObject()
              .put("table", fetch.table())
              .put("alias", fetch.alias())
              .put("rows", fetch.rows())
              .put("bytes", fetch.bytes())
              .put("millis", fetch.time().toMillis());
      fetch.pushed().forEach(node.putArray("pushed")::add);
      fetch.notPushed().forEach(node.putObject("notPushed")::put);
      fetch.notes().forEach(node.putArray("notes")::add);
      ArrayNode requests = node.putArray("requests");
      for (Explain.Request request : fetch.requests()) {
        requests
            .addObject()
            .put("method", request.method())
            .put("path", request.path())
            .put("count", request.count())
            .putRawValue("body", new RawValue(request.body().isEmpty() ? "null" : request.body()));
      }
    }
    return root.toPrettyString();
  }

  private static String label(Explain.Fetch fetch) {
    return fetch.alias().equalsIgnoreCase(fetch.table())
        ? fetch.table()
        : fetch.table() + " " + fetch.alias();
  }

  private static String summary(Explain.Fetch fetch) {
    List<String> parts = new ArrayList<>();
    parts.add(Nouns.counted(fetch.rows(), "row"));
    parts.add(Nouns.counted(fetch.requestCount(), "request"));
    parts.add(fetch.time().toMillis() + " ms");
    if (!fetch.pushed().isEmpty()) {
      parts.add("pushed: " + String.join(", ", fetch.pushed()));
    }
    parts.addAll(fetch.notes());
    return String.join(GAP, parts);
  }
}
