package io.flatql.generated;

import io.flatql.Explain;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The cases in which what a statement fetches may grow with the index. Each is a row of a table in
 * docs/pushdown.md.
 */
public enum GrowingFetch {
  TIES("Ties with the first rows", Sign.SQL, "SELECT id,|AS k, id|SELECT k, id|LATERAL|arg_m"),
  QUANTILES("Exact percentiles", Sign.SQL, "median|quantile|percentile"),
  EXPRESSIONS(
      "Expressions that no aggregation computes",
      Sign.SQL,
      "price \\* qty|bytes \\+ qty|greatest|10 \\* price|bytes < ms|THEN ms ELSE price|ELSE -price"
          + "|stddev|var_pop|(sum|min|max|avg)\\((bytes /|ms \\* 2|-ms|abs|round|100 - |CAST)"
          + "|regexp_extract\\(message|len\\(tags"
          + "|hour\\(ts\\) BETWEEN|isodow\\(ts\\) <|\\) < 6|month\\(ts\\) = 4"),
  JOINED_ROWS("Joins that need each row", Sign.SQL, "ts >= since|UNNEST\\((?!items)"),
  SHARED_ROWS(
      "A CTE with a join, used twice",
      Sign.SQL,
      "WITH hits AS \\(SELECT [^;]*\\(SELECT [^;]*\\) SELECT CAST"),
  MANY_GROUPS(
      "Nearly as many groups as documents",
      Sign.EXPLAIN,
      "nearly as many groups as rows|the rows cost less to fetch"),
  MIXED_DATES(
      "A time that is `date` in one index and `date_nanos` in another",
      Sign.EXPLAIN,
      "cannot take the bound"),
  UNINDEXED(
      "Documents that the index misrepresents",
      Sign.EXPLAIN,
      "could not aggregate exactly were fetched");

  /** Where a case shows: in the spelling of {@link DashboardGenerator}, or in the explain. */
  private enum Sign {
    SQL,
    EXPLAIN
  }

  private final String title;
  private final Sign sign;
  private final Pattern pattern;

  GrowingFetch(String title, Sign sign, String pattern) {
    this.title = title;
    this.sign = sign;
    this.pattern = Pattern.compile(pattern);
  }

  /** Whether the statement has a part that may fetch more from a larger index. */
  public static boolean covers(GeneratedStatement statement) {
    return shows(Sign.SQL, statement.flatql());
  }

  /** Whether the explain shows that the data made the statement fetch more. */
  public static boolean explains(Explain explain) {
    return shows(Sign.EXPLAIN, explain.toVerboseString());
  }

  /** The first cell of its row in the docs. */
  public String title() {
    return title;
  }

  private static boolean shows(Sign sign, String text) {
    return Stream.of(values())
        .anyMatch(each -> each.sign == sign && each.pattern.matcher(text).find());
  }
}
