package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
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
    JsonNode shown = body;
    if (body.has("pit")) {
      // The point in time is closed by now, and a slice cannot be asked for without one.
      shown = body.<ObjectNode>deepCopy().remove(List.of("pit", "slice"));
      endpoint = "/" + table + endpoint;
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
    String content =
        node.size() == 1 ? parts.get(0) : "\n" + inner + String.join(",\n" + inner, parts);
    return node.isArray() ? "[" + content + "]" : "{" + content + "}";
  }
}
