package io.flatql.jdbc;

import io.flatql.FlatQLException;
import java.io.IOException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.function.Supplier;

/** Failures as JDBC wants them: of the subclass, and with the SQLSTATE, that tools act on. */
final class SqlErrors {
  /** Pools take the standard's own state for this, 0A000, as the sign of a broken connection. */
  private static final String NOT_SUPPORTED = "HYC00";

  private SqlErrors() {}

  static <T> T translate(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (FlatQLException failure) {
      throw of(failure);
    }
  }

  static SQLException of(FlatQLException failure) {
    String message = failure.getMessage();
    return switch (failure.code()) {
      case SYNTAX_ERROR, UNKNOWN_FUNCTION, AMBIGUOUS_NAME, TYPE_MISMATCH, INVALID_STATEMENT ->
          new SQLSyntaxErrorException(message, "42000", failure);
      case UNKNOWN_TABLE -> new SQLSyntaxErrorException(message, "42S02", failure);
      case UNKNOWN_COLUMN -> new SQLSyntaxErrorException(message, "42S22", failure);
      case UNSUPPORTED -> new SQLFeatureNotSupportedException(message, NOT_SUPPORTED, failure);
      case INVALID_PARAMETER -> new SQLDataException(message, "22023", failure);
      case INVALID_VALUE, UNREADABLE_FIELD -> new SQLDataException(message, "22000", failure);
      case OVERFLOW -> new SQLDataException(message, "22003", failure);
      case LIMIT_EXCEEDED -> new SQLException(message, "54000", failure);
      case MEMORY_LIMIT, SPILL_FAILED -> new SQLException(message, "53000", failure);
      case TIMEOUT -> new SQLTimeoutException(message, "HYT00", failure);
      case CANCELLED -> new SQLException(message, "57014", failure);
      case ACCESS_DENIED -> new SQLInvalidAuthorizationSpecException(message, "28000", failure);
      case CLUSTER_ERROR ->
          isUnanswered(failure)
              ? new SQLTransientConnectionException(message, "08006", failure)
              : new SQLException(message, "58000", failure);
      default -> new SQLException(message, "HY000", failure);
    };
  }

  /** Whether the connection failed. Pools drop a connection on SQLSTATE 08, so a refusal is not. */
  static boolean isUnanswered(FlatQLException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException) {
        return true;
      }
    }
    return false;
  }

  static SQLException readOnly() {
    return new SQLFeatureNotSupportedException("FlatQL only reads", "25006");
  }

  static SQLFeatureNotSupportedException unsupported(String features) {
    return new SQLFeatureNotSupportedException(features + " are not supported", NOT_SUPPORTED);
  }

  /** A call that JDBC does not allow in this state, or with these arguments. */
  static SQLException misuse(String message) {
    return new SQLException(message, "HY010");
  }

  static void requireNotNegative(String name, long value) throws SQLException {
    if (value < 0) {
      throw misuse(name + " cannot be negative");
    }
  }

  /** Turns a position that counts from 1 into an index. */
  static int index(String noun, int position, int count) throws SQLException {
    if (position < 1 || position > count) {
      throw new SQLException(
          "There is no %s %d: there are %d, counted from 1".formatted(noun, position, count),
          "07009");
    }
    return position - 1;
  }
}
