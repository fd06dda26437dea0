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

  private final boolean isProgress;

  public ReplanException(String reason) {
    this(reason, false);
  }

  private ReplanException(String reason, boolean isProgress) {
    super(ErrorCode.SCHEMA_CHANGED, reason);
    this.isProgress = isProgress;
  }

  /** The exception for a column that has become a list, which happens at most once to each. */
  public static ReplanException forNewList(String reason) {
    return new ReplanException(reason, true);
  }

  /** Whether its cause cannot recur, so that the attempt need not count against a limit. */
  public boolean isProgress() {
    return isProgress;
  }

  @Override
  public QueryException at(Span place) {
    return this;
  }
}
