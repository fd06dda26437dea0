package io.flatql.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLWarning;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The state of a session, which FlatQL does not have. Pools and frameworks set it on every
 * connection, so setting it is accepted and changes nothing.
 */
interface WithoutSession extends Connection {
  @Override
  default void commit() {}

  @Override
  default void rollback() {}

  @Override
  default void setReadOnly(boolean readOnly) {}

  @Override
  default boolean isReadOnly() {
    return true;
  }

  @Override
  default void setTransactionIsolation(int level) {}

  @Override
  default int getTransactionIsolation() {
    return TRANSACTION_NONE;
  }

  @Override
  default void setHoldability(int holdability) {}

  @Override
  default int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  default void setCatalog(String catalog) {}

  @Override
  default @Nullable String getCatalog() {
    return null;
  }

  @Override
  default void setSchema(String schema) {}

  @Override
  default @Nullable String getSchema() {
    return null;
  }

  @Override
  default void setClientInfo(String name, String value) {}

  @Override
  default void setClientInfo(Properties properties) {}

  @Override
  default @Nullable String getClientInfo(String name) {
    return null;
  }

  @Override
  default Properties getClientInfo() {
    return new Properties();
  }

  @Override
  default Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  default @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  default void clearWarnings() {}
}
