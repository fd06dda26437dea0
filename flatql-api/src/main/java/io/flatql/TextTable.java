package io.flatql;

import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Nouns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints rows as a table for people. */
final class TextTable {
  private static final int MOST_ROWS = 100;

  private TextTable() {}

  static String render(List<Column> columns, List<Row> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(Items.map(columns, Column::name));
    rows.stream().limit(MOST_ROWS).forEach(row -> lines.add(cells(row, columns.size())));
    int[] widths =
        IntStream.range(0, columns.size())
            .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).max().orElse(0))
            .toArray();
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      String padded =
          IntStream.range(0, widths.length)
              .mapToObj(i -> line.get(i) + " ".repeat(widths[i] - width(line.get(i))))
              .collect(Collectors.joining("  "));
      text.append(padded.stripTrailing()).append('\n');
    }
    String shown = rows.size() > MOST_ROWS ? ", the first " + MOST_ROWS + " shown" : "";
    return text + "(" + Nouns.counted(rows.size(), "row") + shown + ")";
  }

  private static List<String> cells(Row row, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> Objects.requireNonNullElse(row.getString(i), "NULL"))
        .toList();
  }

  /** That of the longest line, since a cell such as an explain has many. */
  private static int width(String cell) {
    return cell.lines().mapToInt(line -> line.codePointCount(0, line.length())).max().orElse(0);
  }
}
