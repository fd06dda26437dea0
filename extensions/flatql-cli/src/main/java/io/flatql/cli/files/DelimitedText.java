package io.flatql.cli.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The table in a CSV or TSV file, without the title, empty rows and empty columns around it.
 *
 * @param names the header; a column that has neither a name nor a value has an empty one
 */
record DelimitedText(char separator, List<String> names, List<Line> rows) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int SAMPLED_LINES = 200;

  /** Excel's way to name the separator. */
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?(?=\\R)");

  /**
   * A row that is not empty.
   *
   * @param number the line of the file on which it ends
   */
  record Line(long number, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    long filledCells() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }
  }

  static DelimitedText parse(String text) throws IOException {
    Matcher declared = SEPARATOR_LINE.matcher(text);
    boolean isDeclared = declared.lookingAt();
    String body = isDeclared ? text.substring(declared.end()) : text;
    char separator = isDeclared ? declared.group(1).charAt(0) : likeliestSeparator(body);
    List<Line> lines = new ArrayList<>();
    readLines(body, separator, Integer.MAX_VALUE, lines);
    if (lines.isEmpty()) {
      throw new IOException("it is empty");
    }
    int headerIndex = headerIndex(lines);
    Line header = lines.get(headerIndex);
    // Files that were joined end to end repeat their header.
    List<Line> rows =
        lines.stream()
            .skip(headerIndex + 1L)
            .filter(row -> header.filledCells() == 1 || !row.cells().equals(header.cells()))
            .toList();
    FileColumn.requireFewEnough((long) rows.size() * header.cells().size());
    List<String> names = names(header, rows);
    requireNoFooter(header, rows);
    return new DelimitedText(separator, names, rows);
  }

  /** The separator that cuts the most lines into equally many cells, and of those into the most. */
  private static char likeliestSeparator(String text) {
    char best = ',';
    long bestScore = 0;
    for (char separator : SEPARATORS) {
      List<Line> sample = new ArrayList<>();
      try {
        readLines(text, separator, SAMPLED_LINES, sample);
      } catch (IOException misplacedQuote) {
        // The lines before it still count. If this separator wins, reading reports the fault.
      }
      int width = usualWidth(sample);
      long agreeing = sample.stream().filter(line -> line.cells().size() == width).count();
      long score = width > 1 ? (agreeing << Integer.SIZE) + width : 0;
      if (score > bestScore) {
        best = separator;
        bestScore = score;
      }
    }
    return best;
  }

  private static int usualWidth(List<Line> lines) {
    return lines.stream()
        .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private static void readLines(String text, char separator, int most, List<Line> lines)
      throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(separator).setIgnoreSurroundingSpaces(true).get();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      Iterator<CSVRecord> records = parser.iterator();
      while (lines.size() < most && records.hasNext()) {
        List<String> cells = Arrays.asList(records.next().values());
        Line line = new Line(parser.getCurrentLineNumber(), cells);
        if (line.filledCells() > 0) {
          lines.add(line);
        }
      }
    } catch (UncheckedIOException malformed) {
      throw new IOException(
          "a quote is misplaced: " + Objects.requireNonNull(malformed.getCause()).getMessage(),
          malformed);
    }
  }

  /** A line above the header is a title if it fills at most half of the columns. */
  private static int headerIndex(List<Line> lines) {
    List<Line> sample = lines.subList(0, Math.min(lines.size(), SAMPLED_LINES));
    long columns =
        Math.min(usualWidth(sample), sample.stream().mapToLong(Line::filledCells).max().orElse(0));
    return IntStream.range(0, sample.size())
        .filter(i -> isHeader(sample.get(i), columns))
        .findFirst()
        .orElse(0);
  }

  private static boolean isHeader(Line line, long columns) {
    // A data frame saves its row numbers under an empty name.
    boolean namesAllButFirst = line.cell(0).isEmpty() && line.filledCells() == columns - 1;
    return 2 * line.filledCells() > columns || namesAllButFirst;
  }

  private static List<String> names(Line header, List<Line> rows) throws IOException {
    List<String> names = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String cell : header.cells()) {
      String name = cell.replaceAll("[\\s\\p{Z}]+", " ").strip();
      if (!name.isEmpty() && !seen.add(name)) {
        throw new IOException(
            "the header, on line %d, has \"%s\" twice. Rename one"
                .formatted(header.number(), name));
      }
      names.add(name);
    }
    if (seen.stream().allMatch(name -> name.matches("[\\d\\p{Punct}]+"))) {
      throw new IOException(
          "line %d holds values where the header should be. Add a line of column names"
              .formatted(header.number()));
    }
    if (names.get(0).isEmpty() && rows.stream().anyMatch(row -> !row.cell(0).isBlank())) {
      names.set(0, "column0");
    }
    for (Line row : rows) {
      for (int i = 0; i < row.cells().size(); i++) {
        if (!row.cell(i).isBlank() && (i >= names.size() || names.get(i).isEmpty())) {
          throw new IOException(
              ("line %d has \"%s\" in column %d, which the header on line %d does not name. Name"
                      + " the column, or quote a cell that holds the separator")
                  .formatted(row.number(), row.cell(i), i + 1, header.number()));
        }
      }
    }
    return names;
  }

  /** A sum or a note under the table would be counted as one of its rows. */
  private static void requireNoFooter(Line header, List<Line> rows) throws IOException {
    if (rows.size() < 2 || header.filledCells() < 2) {
      return;
    }
    Line last = rows.get(rows.size() - 1);
    Line before = rows.get(rows.size() - 2);
    boolean isSum = last.cell(0).matches("(?i)(grand )?(totals?|sum):?");
    boolean standsApart = last.cells().size() == 1 || last.number() > before.number() + 1;
    if (isSum || (last.filledCells() == 1 && standsApart && rows.get(0).filledCells() > 1)) {
      throw new IOException(
          "line %d, \"%s\", looks like a total or a note under the table. Delete it"
              .formatted(last.number(), last.cell(0)));
    }
  }
}
