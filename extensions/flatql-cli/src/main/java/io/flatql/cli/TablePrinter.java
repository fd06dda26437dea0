package io.flatql.cli;

import io.flatql.Column;
import io.flatql.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table for people. The first rows set the widths, and no cell is ever cut. */
final class TablePrinter implements RowPrinter {
  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CHARACTERS = 1 << 20;

  /** One very long cell must not pad every other line to its length. */
  private static final int WIDEST_COLUMN = 80;

  /** The one cell of an EXPLAIN is a text of many lines. */
  private static final List<String> EXPLAIN_HEADER = List.of("explain");

  private static final Pattern CONTROL_CHARACTER = Pattern.compile("\\p{Cc}");

  @Override
  public void print(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
    List<String> header = columns.stream().map(column -> visible(column.name())).toList();
    if (header.equals(EXPLAIN_HEADER)) {
      printText(rows, out);
      return;
    }
    List<List<String>> first = firstLines(rows);
    int[] widths = header.stream().mapToInt(TablePrinter::width).toArray();
    for (List<String> line : first) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(width(line.get(i)), WIDEST_COLUMN)));
    }
    printLine(header, columns, widths, out);
    printLine(Arrays.stream(widths).mapToObj("-"::repeat).toList(), columns, widths, out);
    for (List<String> line : first) {
      printLine(line, columns, widths, out);
    }
    long count = first.size();
    for (; rows.hasNext(); count++) {
      printLine(cells(rows.next()), columns, widths, out);
    }
    out.write(count == 1 ? "(1 row)\n" : "(" + count + " rows)\n");
  }

  private static void printText(Iterator<Row> rows, Writer out) throws IOException {
    while (rows.hasNext()) {
      for (String line : String.valueOf(rows.next().get(0)).lines().toList()) {
        out.write(visible(line) + "\n");
      }
    }
  }

  private static List<List<String>> firstLines(Iterator<Row> rows) {
    List<List<String>> lines = new ArrayList<>();
    long characters = 0;
    while (lines.size() < MEASURED_ROWS && characters < MEASURED_CHARACTERS && rows.hasNext()) {
      List<String> line = cells(rows.next());
      characters += line.stream().mapToLong(String::length).sum();
      lines.add(line);
    }
    return lines;
  }

  private static void printLine(List<String> cells, List<Column> columns, int[] widths, Writer out)
      throws IOException {
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
      boolean last = i == widths.length - 1;
      if (Number.class.isAssignableFrom(columns.get(i).type().kind().javaType())) {
        out.write(padding + cell);
      } else {
        out.write(last ? cell : cell + padding);
      }
      out.write(last ? "\n" : "  ");
    }
  }

  private static List<String> cells(Row row) {
    return row.values().stream()
        .map(value -> value == null ? "NULL" : visible(CellText.of(value)))
        .toList();
  }

  /** Data must neither break the lines nor send commands to the terminal. */
  private static String visible(String text) {
    return CONTROL_CHARACTER
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group()) {
                      case "\n" -> "\\n";
                      case "\r" -> "\\r";
                      case "\t" -> "\\t";
                      default -> "\\x" + HexFormat.of().toHexDigits((byte) found.group().charAt(0));
                    }));
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
