package io.flatql.jdbc;

import io.flatql.FlatQLException;
import java.sql.Array;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rows that are fetched as they are read, once and forward. */
final class JdbcResultSet implements TypedGetters, ReadsByLabel, ForwardOnlyResultSet, SelfWrapper {
  private final @Nullable Statement statement;
  private final List<JdbcColumn> columns;
  private final Map<String, Integer> exactLabels = new HashMap<>();
  private final Map<String, Integer> labelsInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final ResultCursor cursor;
  private final long maxRows;
  private final Runnable onClose;
  private long rowNumber;
  private boolean onRow;
  private boolean wasNull;
  private int fetchSize;
  private @Nullable SQLWarning warnings;
  private volatile boolean closed;

  JdbcResultSet(
      @Nullable Statement statement,
      List<JdbcColumn> columns,
      ResultCursor cursor,
      long maxRows,
      Runnable onClose) {
    this.statement = statement;
    this.columns = columns;
    this.cursor = cursor;
    this.maxRows = maxRows;
    this.onClose = onClose;
    for (int i = 0; i < columns.size(); i++) {
      exactLabels.putIfAbsent(columns.get(i).name(), i + 1);
      labelsInAnyCase.putIfAbsent(columns.get(i).name(), i + 1);
    }
  }

  /** Rows that are already at hand. */
  static JdbcResultSet of(List<JdbcColumn> columns, List<? extends List<?>> rows) {
    return new JdbcResultSet(null, columns, ResultCursor.overLists(rows), Long.MAX_VALUE, () -> {});
  }

  @Override
  public boolean next() throws SQLException {
    onRow = false;
    if (hasNext()) {
      cursor.advance();
      rowNumber++;
      onRow = true;
    }
    return onRow;
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    Object value = cell(column);
    return columns.get(column - 1).type().present(value);
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Object value = type == Array.class || type == Object.class ? getObject(column) : cell(column);
    return value == null ? null : JdbcValues.convert(value, type);
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  /** Of several columns with one label, the first, as JDBC prescribes. */
  @Override
  public int findColumn(String label) throws SQLException {
    Integer column = exactLabels.get(label);
    if (column == null) {
      column = labelsInAnyCase.get(label);
    }
    if (column == null) {
      throw new SQLSyntaxErrorException(
          "There is no column \"%s\". The columns are %s"
              .formatted(label, columns.stream().map(JdbcColumn::name).toList()),
          "42S22");
    }
    return column;
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return new JdbcResultSetMetaData(columns);
  }

  @Override
  public int getRow() {
    return onRow ? (int) Math.min(rowNumber, Integer.MAX_VALUE) : 0;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return rowNumber == 0 && hasNext();
  }

  @Override
  public boolean isFirst() {
    return onRow && rowNumber == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    return onRow && !hasNext();
  }

  @Override
  public boolean isAfterLast() {
    return !onRow && rowNumber > 0;
  }

  @Override
  public @Nullable Statement getStatement() {
    return statement;
  }

  @Override
  public int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() {
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    if (direction != FETCH_FORWARD) {
      throw SqlErrors.unsupported("Scrollable results");
    }
  }

  @Override
  public int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchSize(int rows) {
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return warnings;
  }

  @Override
  public void clearWarnings() {
    warnings = null;
  }

  void warn(SQLWarning warning) {
    if (warnings == null) {
      warnings = warning;
    } else {
      warnings.setNextWarning(warning);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      onClose.run();
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  private boolean hasNext() throws SQLException {
    requireOpen();
    try {
      return rowNumber < maxRows && cursor.hasNext();
    } catch (FlatQLException failure) {
      throw SqlErrors.of(failure);
    }
  }

  private @Nullable Object cell(int column) throws SQLException {
    requireOpen();
    if (!onRow) {
      throw new SQLException("The result set is not on a row: call next() first", "24000");
    }
    Object value = cursor.get(SqlErrors.index("column", column, columns.size()));
    wasNull = value == null;
    return value;
  }

  private void requireOpen() throws SQLException {
    if (closed) {
      throw SqlErrors.misuse("The result set is closed");
    }
  }
}
