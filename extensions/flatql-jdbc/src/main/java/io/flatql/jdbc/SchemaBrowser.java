package io.flatql.jdbc;

import io.flatql.Column;
import io.flatql.ColumnType;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists tables, columns and types for tools. There are no catalogs and no schemas. */
final class SchemaBrowser {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";
  private static final int RADIX = 10;

  private record Table(String name, String kind) {
    String type() {
      return kind.equals("alias") ? VIEW : TABLE;
    }
  }

  private final FlatQL flatql;

  SchemaBrowser(FlatQL flatql) {
    this.flatql = flatql;
  }

  static ResultSet tableTypes() {
    return Listing.TABLE_TYPES.of(List.of(Map.of("TABLE_TYPE", TABLE), Map.of("TABLE_TYPE", VIEW)));
  }

  static ResultSet types() {
    return Listing.TYPES.of(
        Stream.of(ColumnType.Kind.values())
            .filter(kind -> kind != ColumnType.Kind.NULL)
            .map(JdbcType::of)
            .sorted(Comparator.comparing(JdbcType::number))
            .map(SchemaBrowser::describeType)
            .toList());
  }

  ResultSet tables(@Nullable String namePattern, String @Nullable [] types) {
    return Listing.TABLES.of(
        tablesLike(namePattern).stream()
            .filter(table -> types == null || Arrays.asList(types).contains(table.type()))
            .sorted(Comparator.comparing(Table::type))
            .map(
                table ->
                    Map.of(
                        "TABLE_NAME", table.name(),
                        "TABLE_TYPE", table.type(),
                        "REMARKS", table.kind()))
            .toList());
  }

  ResultSet columns(@Nullable String tablePattern, @Nullable String columnPattern) {
    Predicate<String> wanted = like(columnPattern);
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Table table : tablesLike(tablePattern)) {
      List<JdbcColumn> columns = JdbcColumn.of(columnsOf(table));
      for (int i = 0; i < columns.size(); i++) {
        if (wanted.test(columns.get(i).name())) {
          rows.add(describeColumn(table, columns.get(i), i + 1));
        }
      }
    }
    return Listing.COLUMNS.of(rows);
  }

  private List<Table> tablesLike(@Nullable String pattern) {
    Predicate<String> wanted = like(pattern);
    return flatql.query("SHOW TABLES").rows().stream()
        .map(row -> new Table(String.valueOf(row.get("name")), String.valueOf(row.get("kind"))))
        .filter(table -> wanted.test(table.name()))
        .sorted(Comparator.comparing(Table::name))
        .toList();
  }

  /** A table that has no fields, or was deleted just now, must not hide the others' columns. */
  private List<Column> columnsOf(Table table) {
    String name = FlatQL.quote(table.name());
    try {
      return flatql.query("DESCRIBE " + name).rows().isEmpty()
          ? List.of()
          : flatql.sql("SELECT * FROM " + name).columns();
    } catch (FlatQLException failure) {
      if (failure.code() == FlatQLException.Code.UNKNOWN_TABLE) {
        return List.of();
      }
      throw failure;
    }
  }

  private static Map<String, Object> describeColumn(Table table, JdbcColumn column, int position) {
    return Map.ofEntries(
        Map.entry("TABLE_NAME", table.name()),
        Map.entry("COLUMN_NAME", column.name()),
        Map.entry("DATA_TYPE", column.type().number()),
        Map.entry("TYPE_NAME", column.type().name()),
        Map.entry("COLUMN_SIZE", column.type().precision()),
        Map.entry("DECIMAL_DIGITS", column.type().scale()),
        Map.entry("NUM_PREC_RADIX", RADIX),
        Map.entry("NULLABLE", DatabaseMetaData.columnNullable),
        Map.entry("ORDINAL_POSITION", position),
        Map.entry("IS_NULLABLE", "YES"),
        Map.entry("IS_AUTOINCREMENT", "NO"),
        Map.entry("IS_GENERATEDCOLUMN", "NO"));
  }

  private static Map<String, Object> describeType(JdbcType type) {
    return Map.ofEntries(
        Map.entry("TYPE_NAME", type.name()),
        Map.entry("DATA_TYPE", type.number()),
        Map.entry("PRECISION", type.precision()),
        Map.entry("NULLABLE", DatabaseMetaData.typeNullable),
        Map.entry("CASE_SENSITIVE", type.code() == JDBCType.VARCHAR),
        Map.entry("SEARCHABLE", DatabaseMetaData.typeSearchable),
        Map.entry("UNSIGNED_ATTRIBUTE", false),
        Map.entry("FIXED_PREC_SCALE", false),
        Map.entry("AUTO_INCREMENT", false),
        Map.entry("MINIMUM_SCALE", 0),
        Map.entry("MAXIMUM_SCALE", type.scale()),
        Map.entry("NUM_PREC_RADIX", RADIX));
  }

  /** Matches a search pattern of JDBC in any case, as names match in statements. */
  private static Predicate<String> like(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    String regex =
        Pattern.compile("%+|\\\\?(.)")
            .matcher(pattern)
            .replaceAll(
                token ->
                    token.group(1) == null
                        ? ".*"
                        : token.group().equals("_")
                            ? "."
                            : Matcher.quoteReplacement(Pattern.quote(token.group(1))));
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
        .asMatchPredicate();
  }
}
