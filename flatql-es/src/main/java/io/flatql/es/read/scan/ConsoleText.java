package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.List;

/**
 * A request in few lines, which can be pasted into Kibana's console after the statement has ended.
 */
final class ConsoleText {
  private static final int LINE_WIDTH = 140;

  private ConsoleText() {}

  static String of(String method, String path, String table, JsonNode body) {
    String endpoint = path.replaceFirst("\\?.*", "");
    ObjectNode shown = Dsl.object().setAll((ObjectNode) body);
    if (shown.has("pit")) {
      // The point in time is closed by now, and a slice cannot be asked for without one.
      shown.remove(List.of("pit", "slice"));
      endpoint = "/" + table + endpoint;
    }
    for (String part : List.of("query", "filter")) {
      if (body.path(part).isObject()) {
        shown.set(part, UnguardedQuery.of(body.get(part)));
      }
    }
    if (body.has("aggs")) {
      ObjectNode aggregations = shown.putObject("aggs");
      body.get("aggs").properties().stream()
          .filter(named -> !UnguardedQuery.of(named.getValue().path("filter")).equals(Dsl.NONE))
          .forEach(named -> aggregations.set(named.getKey(), named.getValue()));
    }
    return method + " " + endpoint + "\n" + layOut(shown, "");
  }

  /** Keeps on one line whatever fits, and a list of plain values however long it is. */
  private static String layOut(JsonNode node, String indent) {
    String line = node.toString();
    if (indent.length() + line.length() <= LINE_WIDTH
        || node.isValueNode()
        || (node.isArray() && node.get(0).isValueNode())) {
      return line;
    }
    List<String> parts = new ArrayList<>();
    String inner = node.size() == 1 ? indent : indent + "  ";
    if (node.isArray()) {
      node.forEach(element -> parts.add(layOut(element, inner)));
    } else {
      node.properties()
          .forEach(
              member ->
                  parts.add(
                      TextNode.valueOf(member.getKey()) + ":" + layOut(member.getValue(), inner)));
    }
    String content = node.size() == 1 ? parts.get(0) : fill(parts, inner);
    return node.isArray() ? "[" + content + "]" : "{" + content + "}";
  }

  /** The parts on new lines, as many to a line as fit. */
  private static String fill(List<String> parts, String indent) {
    List<String> lines = new ArrayList<>();
    for (String part : parts) {
      int last = lines.size() - 1;
      if (last >= 0 && indent.length() + lines.get(last).length() + part.length() < LINE_WIDTH) {
        lines.set(last, lines.get(last) + "," + part);
      } else {
        lines.add(part);
      }
    }
    return "\n" + indent + String.join(",\n" + indent, lines);
  }
}
