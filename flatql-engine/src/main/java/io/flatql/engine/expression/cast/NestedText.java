package io.flatql.engine.expression.cast;

import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits the text of a list or a struct into the texts of its members. */
final class NestedText {
  private static final String OPENERS = "[{(";
  private static final String CLOSERS = "]})";

  private NestedText() {}

  /** The elements of {@code [a, 'b', NULL]}, or null if that is not the text's form. */
  static @Nullable List<@Nullable String> elements(String text) {
    List<String> members = members(text.strip(), '[');
    if (members == null) {
      return null;
    }
    List<@Nullable String> elements = new ArrayList<>();
    members.forEach(member -> elements.add(value(member)));
    return elements;
  }

  /** The fields of <code>{a: 1}</code> or {@code (1)} by name, or null if they do not suit. */
  static @Nullable Map<String, @Nullable String> fields(String text, StructType type) {
    boolean positional = text.strip().startsWith("(");
    List<String> members = members(text.strip(), positional ? '(' : '{');
    if (members == null) {
      return null;
    }
    Map<String, @Nullable String> fields = new HashMap<>();
    for (int i = 0; i < members.size(); i++) {
      String member = members.get(i);
      int colon = positional ? -1 : find(member, 0, ':');
      int index = positional ? i : -1;
      if (colon >= 0 && colon < member.length()) {
        index = type.indexOf(unquote(member.substring(0, colon).strip()));
      }
      if (index < 0 || index >= type.fields().size()) {
        return null;
      }
      fields.put(type.fields().get(index).name(), value(member.substring(colon + 1)));
    }
    return fields;
  }

  private static @Nullable List<String> members(String text, char opener) {
    char closer = CLOSERS.charAt(OPENERS.indexOf(opener));
    if (text.length() < 2 || text.charAt(0) != opener || text.charAt(text.length() - 1) != closer) {
      return null;
    }
    String body = text.substring(1, text.length() - 1);
    List<String> members = new ArrayList<>();
    for (int start = body.isBlank() ? Integer.MAX_VALUE : 0; start <= body.length(); ) {
      int end = find(body, start, ',');
      if (end < 0) {
        return null;
      }
      members.add(body.substring(start, end));
      start = end + 1;
    }
    return members;
  }

  /** The next separator outside quotes and brackets, or the end, or -1 if they do not balance. */
  private static int find(String text, int from, char separator) {
    int depth = 0;
    char quote = 0;
    for (int at = from; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\\' && at + 1 < text.length() && (quote != 0 || isQuote(text.charAt(at + 1)))) {
        at++;
      } else if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if (isQuote(next)) {
        quote = next;
      } else if (OPENERS.indexOf(next) >= 0) {
        depth++;
      } else if (CLOSERS.indexOf(next) >= 0 && --depth < 0) {
        return -1;
      } else if (next == separator && depth == 0) {
        return at;
      }
    }
    return depth == 0 && quote == 0 ? text.length() : -1;
  }

  private static @Nullable String value(String member) {
    String text = member.strip();
    if (text.equalsIgnoreCase("null")) {
      return null;
    }
    return !text.isEmpty() && OPENERS.indexOf(text.charAt(0)) >= 0 ? text : unquote(text);
  }

  private static String unquote(String text) {
    StringBuilder plain = new StringBuilder();
    char quote = 0;
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\\' && at + 1 < text.length() && (quote != 0 || isQuote(text.charAt(at + 1)))) {
        plain.append(text.charAt(++at));
      } else if (quote == 0 ? isQuote(next) : next == quote) {
        quote = quote == 0 ? next : 0;
      } else {
        plain.append(next);
      }
    }
    return plain.toString();
  }

  private static boolean isQuote(char character) {
    return character == '\'' || character == '"';
  }
}
