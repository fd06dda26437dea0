package io.flatql.cli.text;

import io.flatql.Column;
import io.flatql.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Prints one result for people, as its rows arrive. The first rows set the columns' widths. */
public final class TablePrinter {
  /** The width of a file or a pipe, where no cell is ever cut. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CHARACTERS = 1 << 20;

  /** One very long cell must not pad every other line to its length. */
  private static final int WIDEST_COLUMN = 80;

  private static final int NARROWEST_COLUMN = 10;
  private static final String GAP = "  ";

  /** The one cell of an EXPLAIN is a text of many lines. */
  private static final List<String> EXPLAIN_HEADER = List.of("explain");

  private final List<Column> columns;
  private final List<String> header;
  private final Writer out;
  private boolean hasCutCells;

  public TablePrinter(List<Column> columns, Writer out) {
    this.columns = columns;
    this.header = columns.stream().map(column -> TerminalText.escaped(column.name())).toList();
    this.out = out;
  }

  /** Prints whole cells, and then the number of rows. */
  public static void printCounted(List<Column> columns, Iterator<Row> rows, Writer out)
      throws IOException {
    TablePrinter printer = new TablePrinter(columns, out);
    long count = printer.printTable(rows, UNLIMITED);
    if (!printer.isExplain()) {
      out.write(count == 1 ? "(1 row)\n" : "(" + count + " rows)\n");
    }
  }

  /**
   * Prints a table that fits the width, by cutting its longest texts. If it has too many columns
   * for that, it prints one field per line.
   *
   * @return the number of rows
   */
  public long printTable(Iterator<Row> rows, int width) throws IOException {
    if (isExplain()) {
      return printText(rows);
    }
    List<List<String>> first = firstLines(rows);
    int[] widths = measure(first);
    if (!shrink(widths, width) && !first.isEmpty()) {
      return forEachLine(first, rows, this::printFields);
    }
    printLine(header, widths, width);
    printLine(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths, width);
    return forEachLine(first, rows, (cells, number) -> printLine(cells, widths, width));
  }

  /** Prints one whole field per line. */
  public void printFieldPerLine(Iterator<Row> rows) throws IOException {
    if (isExplain()) {
      printText(rows);
    } else {
      forEachLine(List.of(), rows, this::printFields);
    }
  }

  /** Whether a cell was cut to fit the width. */
  public boolean hasCutCells() {
    return hasCutCells;
  }

  private interface LinePrinter {
    void print(List<String> cells, long number) throws IOException;
  }

  private static long forEachLine(List<List<String>> first, Iterator<Row> rest, LinePrinter printer)
      throws IOException {
    long count = 0;
    for (List<String> cells : first) {
      printer.print(cells, ++count);
    }
    while (rest.hasNext()) {
      printer.print(TerminalText.cells(rest.next()), ++count);
    }
    return count;
  }

  private boolean isExplain() {
    return header.equals(EXPLAIN_HEADER);
  }

  private long printText(Iterator<Row> rows) throws IOException {
    long count = 0;
    for (; rows.hasNext(); count++) {
      out.write(TerminalText.lines(String.valueOf(rows.next().get(0))) + "\n");
    }
    return count;
  }

  private static List<List<String>> firstLines(Iterator<Row> rows) {
    List<List<String>> lines = new ArrayList<>();
    long characters = 0;
    while (lines.size() < MEASURED_ROWS && characters < MEASURED_CHARACTERS && rows.hasNext()) {
      List<String> line = TerminalText.cells(rows.next());
      characters += line.stream().mapToLong(String::length).sum();
      lines.add(line);
    }
    return lines;
  }

  private int[] measure(List<List<String>> lines) {
    int[] widths = header.stream().mapToInt(TerminalText::width).toArray();
    for (List<String> line : lines) {
      Arrays.setAll(
          widths,
          i -> Math.max(widths[i], Math.min(TerminalText.width(line.get(i)), WIDEST_COLUMN)));
    }
    return widths;
  }

  /** Narrows the widest columns until the table fits, and says whether it does. */
  private boolean shrink(int[] widths, int width) {
    for (int most = WIDEST_COLUMN; lineWidth(widths) > width && most >= NARROWEST_COLUMN; most--) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = isNumeric(i) ? widths[i] : Math.min(widths[i], most);
      }
    }
    return lineWidth(widths) <= width;
  }

  private static int lineWidth(int[] widths) {
    return Arrays.stream(widths).sum() + GAP.length() * (widths.length - 1);
  }

  private void printLine(List<String> cells, int[] widths, int width) throws IOException {
    String line = line(cells, widths);
    if (width != UNLIMITED && TerminalText.width(line) > width) {
      // A number is never cut, since what is left would read as another number.
      List<String> cut =
          IntStream.range(0, widths.length)
              .mapToObj(
                  i -> isNumeric(i) ? cells.get(i) : TerminalText.cut(cells.get(i), widths[i]))
              .toList();
      hasCutCells |= !cut.equals(cells);
      line = line(cut, widths);
    }
    out.write(line + "\n");
  }

  private String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = TerminalText.padding(cell, widths[i]);
      boolean last = i == widths.length - 1;
      line.append(isNumeric(i) ? padding + cell : last ? cell : cell + padding);
      line.append(last ? "" : GAP);
    }
    return line.toString();
  }

  private void printFields(List<String> cells, long number) throws IOException {
    int nameWidth = header.stream().mapToInt(TerminalText::width).max().orElse(0);
    out.write("-- row " + number + "\n");
    for (int i = 0; i < cells.size(); i++) {
      String name = header.get(i);
      out.write(name + TerminalText.padding(name, nameWidth) + GAP + cells.get(i) + "\n");
    }
  }

  private boolean isNumeric(int column) {
    return Number.class.isAssignableFrom(columns.get(column).type().kind().javaType());
  }
}
