package io.flatql;

import io.flatql.planner.error.QueryException;

/**
 * Any failure of FlatQL. A statement that throws it has given no answer, rather than part of one.
 *
 * <pre>{@code
 * try {
 *   return flatql.query(sql);
 * } catch (FlatQLException failure) {
 *   System.out.println(failure.code() + ": " + failure.getMessage());
 *   throw failure;
 * }
 * }</pre>
 */
public final class FlatQLException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why a statement failed. */
  public enum Code {
    /** The text is not SQL. */
    SYNTAX_ERROR,
    /** FlatQL does not implement what the statement asks for. */
    UNSUPPORTED,
    /** No index, alias or data stream has that name. */
    UNKNOWN_TABLE,
    /** No table or result has that column. */
    UNKNOWN_COLUMN,
    /** No function has that name. */
    UNKNOWN_FUNCTION,
    /** A name could mean several things. */
    AMBIGUOUS_NAME,
    /** A value or column is not of the type that is needed. */
    TYPE_MISMATCH,
    /** The statement breaks another rule of SQL. */
    INVALID_STATEMENT,
    /** A parameter or option is missing, surplus or unusable. */
    INVALID_PARAMETER,
    /** A value cannot be cast, or a function cannot take it. */
    INVALID_VALUE,
    /** A result does not fit its type. */
    OVERFLOW,
    /** A field's value is nowhere to be had, or is not what its mapping says. */
    UNREADABLE_FIELD,
    /** A table turned out different after rows had been handed out. */
    SCHEMA_CHANGED,
    /** The statement cannot be cut into splits that way. */
    NOT_SPLITTABLE,
    /** The points in time of a set of splits have expired, or were closed. */
    SNAPSHOT_EXPIRED,
    /** The statement is past a stated limit. */
    LIMIT_EXCEEDED,
    /** The statement needs more memory than the budget allows. */
    MEMORY_LIMIT,
    /** A spill file could not be written or read. */
    SPILL_FAILED,
    /** The statement ran past its time-out. */
    TIMEOUT,
    /** The statement was cancelled or interrupted. */
    CANCELLED,
    /** The cluster refused the client's credentials or privileges. */
    ACCESS_DENIED,
    /** The cluster failed, or could not be reached. */
    CLUSTER_ERROR,
    /** A fault in FlatQL itself. */
    INTERNAL_ERROR
  }

  private final Code code;
  private final int line;
  private final int column;

  /** A failure that has no place in a statement. */
  public FlatQLException(Code code, String message) {
    super(message);
    this.code = code;
    this.line = 0;
    this.column = 0;
  }

  FlatQLException(QueryException failure) {
    super(failure.getMessage(), failure);
    this.code = Code.valueOf(failure.code().name());
    this.line = failure.span().isKnown() ? failure.span().line() : 0;
    this.column = failure.span().isKnown() ? failure.span().column() : 0;
  }

  /** The kind of failure. */
  public Code code() {
    return code;
  }

  /** The line of the fault in the statement, from 1, or 0 if it has no place. */
  public int line() {
    return line;
  }

  /** The column of the fault in its line, from 1, or 0 if it has no place. */
  public int column() {
    return column;
  }
}
