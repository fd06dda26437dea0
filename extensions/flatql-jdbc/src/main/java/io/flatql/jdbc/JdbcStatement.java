package io.flatql.jdbc;

import io.flatql.Canceller;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.RowStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Runs one statement at a time. Another thread may cancel or close it. */
class JdbcStatement implements ReadOnlyStatement, SelfWrapper {
  private final JdbcConnection connection;
  private volatile Canceller canceller = new Canceller();
  private volatile @Nullable JdbcResultSet result;
  private volatile boolean closed;
  private boolean closeOnCompletion;
  private boolean escapeProcessing = true;
  private int timeoutSeconds;
  private long maxRows;
  private int fetchSize;

  JdbcStatement(JdbcConnection connection) {
    this.connection = connection;
  }

  /** The relation of a statement, under this one's time-out. */
  final Relation relation(String sql, @Nullable Object... parameters) throws SQLException {
    requireOpen();
    FlatQL flatql = connection.flatql();
    Relation relation = SqlErrors.translate(() -> flatql.sql(sql, parameters));
    return timeoutSeconds == 0 ? relation : relation.timeout(Duration.ofSeconds(timeoutSeconds));
  }

  final ResultSet run(Relation relation) throws SQLException {
    discardResult();
    canceller = new Canceller();
    // A close that came in between has cancelled only the previous run.
    requireOpen();
    RowStream rows = SqlErrors.translate(limited(relation).cancelledBy(canceller)::stream);
    JdbcResultSet opened =
        new JdbcResultSet(
            this,
            JdbcColumn.of(rows.columns()),
            ResultCursor.overRows(rows),
            maxRows == 0 ? Long.MAX_VALUE : maxRows,
            () -> {
              rows.close();
              if (closeOnCompletion && result != null) {
                close();
              }
            });
    result = opened;
    if (closed) {
      discardResult();
    }
    return opened;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return run(relation(escapeProcessing ? JdbcSql.plain(sql) : sql));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    executeQuery(sql);
    return true;
  }

  @Override
  public @Nullable ResultSet getResultSet() {
    return result;
  }

  @Override
  public boolean getMoreResults() {
    discardResult();
    return false;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlErrors.unsupported("Several open results");
    }
    return getMoreResults();
  }

  @Override
  public void setEscapeProcessing(boolean enabled) {
    escapeProcessing = enabled;
  }

  @Override
  public void cancel() {
    canceller.cancel();
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    SqlErrors.requireNotNegative("The time-out", seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    SqlErrors.requireNotNegative("The number of rows", rows);
    maxRows = rows;
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public int getMaxRows() {
    return (int) Math.min(maxRows, Integer.MAX_VALUE);
  }

  /** Only remembered: rows always stream, in pages that FlatQL sizes itself. */
  @Override
  public void setFetchSize(int rows) {
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public void closeOnCompletion() {
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  public void close() {
    closed = true;
    cancel();
    discardResult();
    connection.forget(this);
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  /** With a limit, the cluster can sort and send just the rows that the caller will see. */
  private Relation limited(Relation relation) throws SQLException {
    try {
      return maxRows == 0 ? relation : relation.limit(maxRows);
    } catch (FlatQLException failure) {
      if (failure.code() != FlatQLException.Code.UNSUPPORTED) {
        throw SqlErrors.of(failure);
      }
      // SHOW, DESCRIBE and EXPLAIN take no limit. The result set cuts their rows.
      return relation;
    }
  }

  private void discardResult() {
    JdbcResultSet open = result;
    result = null;
    if (open != null) {
      open.close();
    }
  }

  private void requireOpen() throws SQLException {
    if (closed) {
      throw SqlErrors.misuse("The statement is closed");
    }
  }
}
