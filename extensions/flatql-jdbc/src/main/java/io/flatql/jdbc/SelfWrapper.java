package io.flatql.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing but itself. */
interface SelfWrapper extends Wrapper {
  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    return unwrap(this, type);
  }

  static <T> T unwrap(Object self, Class<T> type) throws SQLException {
    if (!type.isInstance(self)) {
      throw SqlErrors.misuse("This is no wrapper for " + type.getName());
    }
    return type.cast(self);
  }
}
