package io.flatql.benchmarks.sweep;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement of {@code features.sql}. It gives a text called {@code label} and a number called
 * {@code figure}, so that every interface can read every statement. One that reads a view names the
 * view's tables and columns in a comment.
 *
 * @param isPortable whether DuckDB can run it too
 * @param search the one request that answers it, if there is one
 * @param call the Java call that it times in place of the interfaces, if there is one
 */
record Feature(
    String name,
    String sql,
    boolean isPortable,
    @Nullable String search,
    @Nullable ResultCall call) {
  private static final Pattern ENTRY =
      Pattern.compile(
          "-- (.*?)( \\(not portable\\))?\\n(?:-- by hand: (.*)\\n)?(?:-- call: (.*)\\n)?([^;]*);");
  private static final Pattern TABLE =
      Pattern.compile("\\b(events|people|spots|carts|forms|days)\\b");

  static List<Feature> all() throws IOException {
    String answers =
        IntStream.range(0, Site.WIDE_FIELDS)
            .mapToObj(field -> "answer" + field)
            .collect(Collectors.joining(", "));
    try (InputStream file = Feature.class.getResourceAsStream("features.sql")) {
      String text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
      return ENTRY
          .matcher(text.replace("every_answer", answers))
          .results()
          .map(
              entry ->
                  new Feature(
                      entry.group(1),
                      entry.group(5),
                      entry.group(2) == null,
                      entry.group(3),
                      entry.group(4) == null ? null : ResultCall.valueOf(entry.group(4))))
          .toList();
    }
  }

  /** The statement over the site's indices. */
  String on(Site site) {
    return TABLE.matcher(sql).replaceAll(table -> '"' + site.index(table.group()) + '"');
  }

  List<String> tables() {
    return TABLE.matcher(sql).results().map(table -> table.group()).distinct().toList();
  }

  boolean reads(String column) {
    return Pattern.compile("\\b" + column + "\\b").matcher(sql).find();
  }

  /** The statement with its rows summed up, so that handing them over costs an engine nothing. */
  String summedUp() {
    return "SELECT count(*), sum(length(label)), sum(CAST(figure AS DOUBLE)) FROM ("
        + sql
        + ") AS result";
  }
}
