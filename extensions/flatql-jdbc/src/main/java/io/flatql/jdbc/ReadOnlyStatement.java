package io.flatql.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Refuses what a statement does to write, and gives the answers that never vary. */
interface ReadOnlyStatement extends Statement {
  @Override
  default int executeUpdate(String sql) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void setCursorName(String name) throws SQLException {
    throw SqlErrors.unsupported("Named cursors");
  }

  @Override
  default void addBatch(String sql) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void clearBatch() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default int[] executeBatch() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default ResultSet getGeneratedKeys() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default int executeUpdate(String sql, int keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default int executeUpdate(String sql, int[] keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default int executeUpdate(String sql, String[] keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default boolean execute(String sql, int keys) throws SQLException {
    if (keys != NO_GENERATED_KEYS) {
      throw SqlErrors.readOnly();
    }
    return execute(sql);
  }

  @Override
  default boolean execute(String sql, int[] keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default boolean execute(String sql, String[] keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default long executeLargeUpdate(String sql) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default int getUpdateCount() {
    return -1;
  }

  @Override
  default long getLargeUpdateCount() {
    return -1;
  }

  @Override
  default int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  default int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  default int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  default void setFetchDirection(int direction) {}

  @Override
  default int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  default void setMaxFieldSize(int bytes) throws SQLException {
    if (bytes != 0) {
      throw SqlErrors.unsupported("Limits on the size of values");
    }
  }

  @Override
  default int getMaxFieldSize() {
    return 0;
  }

  @Override
  default void setPoolable(boolean poolable) {}

  @Override
  default boolean isPoolable() {
    return false;
  }

  @Override
  default @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  default void clearWarnings() {}
}
