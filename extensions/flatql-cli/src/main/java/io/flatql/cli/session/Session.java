package io.flatql.cli.session;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Prepares statements with what the command line gave. It is immutable and thread-safe.
 *
 * @param parameters the values of {@code :name}
 * @param fileTables the files that were read, by the name under which statements see them
 * @param timeout the limit of each statement, if there is one
 */
public record Session(
    FlatQL flatql,
    Map<String, ?> parameters,
    Map<String, Relation> fileTables,
    @Nullable Duration timeout) {

  /** A statement, ready to run. A syntax error is thrown here. */
  public Relation prepare(String sql) {
    Relation relation = flatql.sql(sql, parameters);
    for (Map.Entry<String, Relation> table : fileTables.entrySet()) {
      relation = relation.with(table.getKey(), table.getValue());
    }
    return timeout == null ? relation : relation.timeout(timeout);
  }

  /** A failure's message, and what to do about it on the command line. */
  public static String describe(FlatQLException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure.code() == FlatQLException.Code.LIMIT_EXCEEDED && message.contains("fetchLimit")) {
      return message + "\nTo raise the limit, start flatql with --set fetchLimit=ROWS";
    }
    if (failure.code() == FlatQLException.Code.INVALID_PARAMETER
        && message.contains("has no value")) {
      return message + "\nWrite a parameter as :name, and start flatql with --param name=VALUE";
    }
    return message;
  }
}
