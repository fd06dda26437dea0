package io.flatql.jdbc;

import io.flatql.Column;
import io.flatql.ColumnType;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists tables, columns, functions and types for tools. There are no catalogs and no schemas. */
final class SchemaBrowser {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";
  private static final int RADIX = 10;

  /** The failures that may concern one table alone, as when an alias has a closed index. */
  private static final Set<FlatQLException.Code> TABLE_FAILURES =
      Set.of(
          FlatQLException.Code.CLUSTER_ERROR,
          FlatQLException.Code.ACCESS_DENIED,
          FlatQLException.Code.UNSUPPORTED,
          FlatQLException.Code.UNREADABLE_FIELD,
          FlatQLException.Code.TYPE_MISMATCH);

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

  /** Of several tables, one that cannot be read is left out with a warning. */
  ResultSet columns(@Nullable String tablePattern, @Nullable String columnPattern) {
    Predicate<String> wanted = like(columnPattern);
    List<Map<String, Object>> rows = new ArrayList<>();
    List<SQLWarning> warnings = new ArrayList<>();
    List<Table> tables = tablesLike(tablePattern);
    for (Table table : tables) {
      List<JdbcColumn> columns;
      try {
        columns = JdbcColumn.of(columnsOf(table));
      } catch (FlatQLException failure) {
        if (tables.size() == 1
            || !TABLE_FAILURES.contains(failure.code())
            || SqlErrors.isUnanswered(failure)) {
          throw failure;
        }
        warnings.add(
            new SQLWarning(
                table.name() + " is left out. " + failure.getMessage(), "01000", failure));
        continue;
      }
      for (int i = 0; i < columns.size(); i++) {
        if (wanted.test(columns.get(i).name())) {
          rows.add(describeColumn(table, columns.get(i), i + 1));
        }
      }
    }
    JdbcResultSet listing = Listing.COLUMNS.of(rows);
    warnings.forEach(listing::warn);
    return listing;
  }

  ResultSet functions(@Nullable String namePattern) {
    Predicate<String> wanted = like(namePattern);
    return Listing.FUNCTIONS.of(
        flatql.query("SHOW FUNCTIONS").rows().stream()
            .filter(row -> wanted.test(String.valueOf(row.get("name"))))
            .map(
                row ->
                    Map.of(
                        "FUNCTION_NAME",
                        String.valueOf(row.get("name")),
                        "REMARKS",
                        String.valueOf(row.get("description")),
                        "FUNCTION_TYPE",
                        DatabaseMetaData.functionNoTable,
                        "SPECIFIC_NAME",
                        String.valueOf(row.get("name"))))
            .toList());
  }

  /** No index has a star or a comma in its name, so a pattern with one is itself a table's name. */
  private List<Table> tablesLike(@Nullable String pattern) {
    if (pattern != null && (pattern.contains("*") || pattern.contains(","))) {
      Table indices = new Table(pattern.replace("\\", ""), "pattern");
      return columnsOf(indices).isEmpty() ? List.of() : List.of(indices);
    }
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
    Map<String, Object> row = new HashMap<>(literalSyntax(type));
    row.putAll(
        Map.ofEntries(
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
            Map.entry("NUM_PREC_RADIX", RADIX)));
    return row;
  }

  private static Map<String, String> literalSyntax(JdbcType type) {
    return switch (type.code()) {
      case VARCHAR -> Map.of("LITERAL_PREFIX", "'", "LITERAL_SUFFIX", "'");
      case DATE, TIMESTAMP, OTHER ->
          Map.of("LITERAL_PREFIX", type.name() + " '", "LITERAL_SUFFIX", "'");
      case ARRAY -> Map.of("LITERAL_PREFIX", "[", "LITERAL_SUFFIX", "]");
      case DECIMAL -> Map.of("CREATE_PARAMS", "precision,scale");
      default -> Map.of();
    };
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
