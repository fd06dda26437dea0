package io.flatql.cli.session;

import io.flatql.FlatQL;
import io.flatql.Row;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the tables, columns and functions that a session's statements can name. */
public final class KnownNames {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Pattern PLAIN_NAME = Pattern.compile("@?[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*");
  private static final Set<String> RESERVED =
      Set.of(
          """
          and as case current_date distinct else except false from having in intersect into is join
          not null on or select then true union using when where with"""
              .split("\\s"));

  /**
   * A table or a column.
   *
   * @param sql the name as a statement spells it
   * @param type the kind of a table, or the type of a column
   */
  public record Entry(String name, String sql, String type) {}

  private final Session session;

  public KnownNames(Session session) {
    this.session = session;
  }

  /** The files, then the cluster's tables. */
  public List<Entry> tables() {
    return Stream.concat(
            session.fileTables().keySet().stream().map(name -> entry(name, "file")),
            entries("SHOW TABLES").stream())
        .toList();
  }

  /** The columns of the table with that name, which is taken as it is. */
  public List<Entry> columns(String table) {
    return entries("DESCRIBE " + FlatQL.quote(table));
  }

  public List<String> functions() {
    return rows("SHOW FUNCTIONS").stream().map(row -> String.valueOf(row.get(0))).toList();
  }

  private List<Entry> entries(String sql) {
    return rows(sql).stream()
        .map(row -> entry(String.valueOf(row.get(0)), String.valueOf(row.get(1))))
        .toList();
  }

  private List<Row> rows(String sql) {
    return session.prepare(sql).timeout(TIMEOUT).fetch().rows();
  }

  private static Entry entry(String name, String type) {
    boolean isPlain =
        PLAIN_NAME.matcher(name).matches() && !RESERVED.contains(name.toLowerCase(Locale.ROOT));
    return new Entry(name, isPlain ? name : FlatQL.quote(name), type);
  }
}
