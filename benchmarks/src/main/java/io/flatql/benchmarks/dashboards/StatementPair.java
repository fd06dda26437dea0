package io.flatql.benchmarks.dashboards;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * One question in SQL and in ES|QL. Both may hold ranges for {@link
 * io.flatql.benchmarks.measure.Literals}.
 */
record StatementPair(String name, String sql, String esql, Agreement agreement) {
  private static final Pattern ENTRY =
      Pattern.compile("-- name: (\\S+)\n(?:-- compare: (\\w+).*\n)?-- esql: (.*)\n((?s:.*?));\n");

  /** Reads a file in the form of {@code views.sql}. */
  static List<StatementPair> parse(String file) {
    List<StatementPair> questions = ENTRY.matcher(file).results().map(StatementPair::of).toList();
    if (questions.size() != file.lines().filter(line -> line.startsWith("-- name:")).count()) {
      throw new IllegalArgumentException(
          "Each statement needs a '-- name:' line, an '-- esql:' line and a final semicolon");
    }
    return questions;
  }

  private static StatementPair of(MatchResult entry) {
    String compare = entry.group(2);
    return new StatementPair(
        entry.group(1),
        entry.group(4),
        entry.group(3),
        compare == null ? Agreement.ROWS : Agreement.valueOf(compare.toUpperCase(Locale.ROOT)));
  }
}
