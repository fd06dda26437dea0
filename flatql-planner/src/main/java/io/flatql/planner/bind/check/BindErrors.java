package io.flatql.planner.bind.check;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.SqlExpression;
import java.util.Collection;
import java.util.function.Supplier;

/** The errors that several clauses raise. */
public final class BindErrors {
  private BindErrors() {}

  public static QueryException invalid(String reason, Span span) {
    return new QueryException(ErrorCode.INVALID_STATEMENT, reason, span);
  }

  public static QueryException unsupported(String feature, Span span) {
    return new QueryException(ErrorCode.UNSUPPORTED, feature + " is not supported", span);
  }

  public static QueryException unknownColumn(String name, Collection<String> known, Span span) {
    return QueryException.unknown(ErrorCode.UNKNOWN_COLUMN, "column", name, known, span);
  }

  public static void checkArgumentCount(SqlExpression.Call call, int count) {
    if (call.arguments().size() != count) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          call.name() + " takes " + Nouns.counted(count, "argument"),
          call.span());
    }
  }

  /** Runs work that knows nothing of the statement's text, and places its faults there. */
  public static <T> T at(Span span, Supplier<T> work) {
    try {
      return work.get();
    } catch (QueryException e) {
      throw e.at(span);
    }
  }
}
