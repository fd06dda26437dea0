package io.flatql.export;

import io.flatql.Column;
import io.flatql.ColumnType;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One level of a Hive-style folder. Rows whose column is NULL go to Hive's default partition.
 *
 * <pre>{@code
 * Export.of(orders).toFolder(Path.of("orders"), byInterval("placed", DAY), byColumn("country"));
 * }</pre>
 */
public final class Partitioning {
  /** A stretch of the calendar, in UTC. */
  public enum Period {
    /** Such as {@code 2026}. */
    YEAR("%Y"),
    /** Such as {@code 2026-03}. */
    MONTH("%Y-%m"),
    /** Such as {@code 2026-03-14}. */
    DAY("%Y-%m-%d"),
    /** Such as {@code 2026-03-14-09}. */
    HOUR("%Y-%m-%d-%H");

    private final String pattern;

    Period(String pattern) {
      this.pattern = pattern;
    }
  }

  private final String column;
  private final @Nullable Period period;

  private Partitioning(String column, @Nullable Period period) {
    this.column = column;
    this.period = period;
  }

  /**
   * A folder {@code column=value} for each value. The column is left out of the files, since
   * readers take it from the folder's name.
   */
  public static Partitioning byColumn(String column) {
    return new Partitioning(column, null);
  }

  /**
   * A folder such as {@code column_day=2026-03-14} for each period of a TIMESTAMP or DATE. The
   * column stays in the files.
   */
  public static Partitioning byInterval(String column, Period period) {
    return new Partitioning(column, period);
  }

  /** This level, as it applies to a statement's columns. */
  FolderKey resolve(List<Column> columns) {
    Column source = find(columns);
    ColumnType.Kind kind = source.type().kind();
    String name = FlatQL.quote(source.name());
    if (period == null) {
      requireType(kind != ColumnType.Kind.LIST && kind != ColumnType.Kind.STRUCT, source, "value");
      return new FolderKey(source.name(), "CAST(" + name + " AS VARCHAR)", true);
    }
    String unit = period.name().toLowerCase(Locale.ROOT);
    requireType(kind == ColumnType.Kind.TIMESTAMP || kind == ColumnType.Kind.DATE, source, unit);
    return new FolderKey(
        source.name() + "_" + unit, "strftime(" + name + ", '" + period.pattern + "')", false);
  }

  private Column find(List<Column> columns) {
    List<Column> found =
        columns.stream().filter(candidate -> candidate.name().equalsIgnoreCase(column)).toList();
    if (found.isEmpty()) {
      throw new FlatQLException(
          FlatQLException.Code.UNKNOWN_COLUMN,
          "Cannot partition by \"%s\": the statement's columns are %s, and the periods of a time are year, month, day and hour"
              .formatted(column, columns.stream().map(Column::name).toList()));
    }
    if (found.size() > 1) {
      throw new FlatQLException(
          FlatQLException.Code.AMBIGUOUS_NAME,
          "Cannot partition by \"%s\": several columns have that name. Name them apart with AS"
              .formatted(column));
    }
    return found.get(0);
  }

  private static void requireType(boolean suitable, Column source, String unit) {
    if (!suitable) {
      throw new FlatQLException(
          FlatQLException.Code.TYPE_MISMATCH,
          "Cannot partition by the %s of \"%s\", which is %s"
              .formatted(unit, source.name(), source.type()));
    }
  }
}
