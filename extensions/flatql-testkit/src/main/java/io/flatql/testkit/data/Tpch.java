package io.flatql.testkit.data;

import io.flatql.testkit.data.GeneratedTable.Column;
import io.flatql.testkit.data.GeneratedTable.ColumnType;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.stream.StreamSupport;

/**
 * The eight tables of TPC-H, with their standard names and columns; prices are doubles. It needs
 * the optional dependency {@code io.trino.tpch:tpch}.
 */
public final class Tpch {
  /** How many queries the benchmark has. */
  public static final int QUERIES = 22;

  private Tpch() {}

  /** The tables at a scale factor, of which 1 has six million line items. */
  public static List<GeneratedTable> tables(double scale) {
    return TpchTable.getTables().stream().map(table -> table(table, scale)).toList();
  }

  private static <E extends TpchEntity> GeneratedTable table(TpchTable<E> table, double scale) {
    List<TpchColumn<E>> columns = table.getColumns();
    return new GeneratedTable(
        table.getTableName(),
        columns.stream().map(column -> new Column(column.getColumnName(), type(column))).toList(),
        () ->
            StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
                .map(entity -> columns.stream().map(column -> value(column, entity)).toList()));
  }

  private static ColumnType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> ColumnType.LONG;
      case INTEGER -> ColumnType.INTEGER;
      case DOUBLE -> ColumnType.DOUBLE;
      case DATE -> ColumnType.DATE;
      case VARCHAR -> ColumnType.KEYWORD;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (type(column)) {
      case LONG -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DOUBLE -> column.getDouble(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case KEYWORD -> column.getString(entity);
    };
  }

  /** The text of a query, from 1, as one statement: the view that one of them creates is a CTE. */
  public static String query(int number) {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8)
          .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
          .replaceFirst(";\\s*$", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
