package io.flatql.engine.split;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;

/** A way to cut optimised statements into shares. */
public sealed interface SplitScheme permits ByInterval, IntoParts {
  /** The most shares of one statement. */
  int MOST_SHARES = 100_000;

  /**
   * Checks that the statement can be cut this way, without reading anything.
   *
   * @throws QueryException with the reason, if it cannot
   */
  void check(BoundQuery query);

  /** At least one share. They cover the statement as long as its tables stay as they are now. */
  List<SplitShare> divide(
      BoundQuery query, Functions functions, ExecutionContext context, StatementTrace trace);

  /** The refusal that lists why each table that might have been cut cannot be. */
  static QueryException refusal(List<String> reasons) {
    return new QueryException(
        ErrorCode.NOT_SPLITTABLE,
        "The statement cannot be split " + String.join(". Nor ", reasons));
  }
}
