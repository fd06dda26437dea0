package io.flatql.planner.error;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The only exception that the planner, the engine and the sources throw. */
public class QueryException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_FRAGMENT = 80;

  private final ErrorCode code;
  private final String reason;
  private final transient Span span;

  public QueryException(ErrorCode code, String reason) {
    this(code, reason, Span.NONE, null);
  }

  public QueryException(ErrorCode code, String reason, Span span) {
    this(code, reason, span, null);
  }

  public QueryException(ErrorCode code, String reason, @Nullable Throwable cause) {
    this(code, reason, Span.NONE, cause);
  }

  private QueryException(ErrorCode code, String reason, Span span, @Nullable Throwable cause) {
    super(reason, cause);
    this.code = code;
    this.reason = reason;
    this.span = span;
  }

  /** An unknown name, with the nearest of the names that are known. */
  public static QueryException unknown(
      ErrorCode code, String kind, String name, Collection<String> known, Span span) {
    List<String> nearest = Names.nearest(name, known);
    String hint = nearest.isEmpty() ? "" : ". Did you mean " + String.join(", ", nearest) + "?";
    return new QueryException(code, "Unknown " + kind + " \"" + name + "\"" + hint, span);
  }

  public ErrorCode code() {
    return code;
  }

  public Span span() {
    return span;
  }

  /** This fault at the given place, unless it already has one. */
  public QueryException at(Span place) {
    return span.isKnown() ? this : new QueryException(code, reason, place, getCause());
  }

  /** This fault with one more sentence. */
  public QueryException adding(String advice) {
    return new QueryException(
        code, reason + (reason.endsWith("?") ? " " : ". ") + advice, span, getCause());
  }

  @Override
  public String getMessage() {
    if (!span.isKnown()) {
      return reason;
    }
    String fragment = span.text().strip().replaceAll("\\s+", " ");
    if (fragment.length() > LONGEST_FRAGMENT) {
      fragment = fragment.substring(0, LONGEST_FRAGMENT) + " ...";
    }
    String place = reason + "\n  at line " + span.line() + ", column " + span.column();
    return fragment.isEmpty() ? place : place + ": " + fragment;
  }

  /** Whether a function failed on one value, and might succeed on another. */
  public boolean isCausedByValue() {
    return code() == ErrorCode.INVALID_VALUE || code() == ErrorCode.OVERFLOW;
  }
}
