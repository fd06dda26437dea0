package io.flatql.planner.catalog;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;

/**
 * The statement was bound to a schema that the catalog has since corrected. It is bound and run
 * again; only if rows were already handed out does the user see this message.
 */
public final class ReplanException extends QueryException {
  private static final long serialVersionUID = 1L;

  public ReplanException(String reason) {
    super(ErrorCode.SCHEMA_CHANGED, reason);
  }

  @Override
  public QueryException at(Span place) {
    return this;
  }
}
