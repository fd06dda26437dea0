package io.flatql.cli.text;

import io.flatql.Row;
import io.flatql.export.CellText;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jline.utils.WCWidth;

/** Makes text safe to print, and measures it in the columns of a terminal. */
public final class TerminalText {
  private static final Pattern CONTROL_CHARACTER = Pattern.compile("\\p{Cc}");

  private TerminalText() {}

  /** The text with its line breaks kept, and every other control character escaped. */
  public static String lines(String text) {
    return text.lines().map(TerminalText::escaped).collect(Collectors.joining("\n"));
  }

  /** The text on one line. Data must neither break lines nor send commands to the terminal. */
  public static String escaped(String text) {
    return CONTROL_CHARACTER
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  static List<String> cells(Row row) {
    return row.values().stream()
        .map(value -> value == null ? "NULL" : escaped(CellText.of(value)))
        .toList();
  }

  static int width(String text) {
    return text.codePoints().map(WCWidth::wcwidth).sum();
  }

  static String padding(String text, int width) {
    return " ".repeat(Math.max(0, width - width(text)));
  }

  /** The text, or as much of it as fits the width with an ellipsis. */
  static String cut(String text, int width) {
    if (width(text) <= width) {
      return text;
    }
    int end = 0;
    int room = width - 1;
    while (WCWidth.wcwidth(text.codePointAt(end)) <= room) {
      room -= WCWidth.wcwidth(text.codePointAt(end));
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end) + "…";
  }

  private static String escape(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\x" + HexFormat.of().toHexDigits((byte) control);
    };
  }
}
