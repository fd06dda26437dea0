package io.flatql.benchmarks.measure;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The lines of a table of figures. */
public final class Markdown {
  private Markdown() {}

  public static String header(List<String> names) {
    return line(names) + "\n" + line(Collections.nCopies(names.size(), "---"));
  }

  public static String line(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |"));
  }

  public static String figure(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.1f" : "%,.0f", value);
  }
}
