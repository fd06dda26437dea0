package io.flatql.planner.esql;

/** Ends a translation to ES|QL, for a reason that the explain shows. */
public final class UntranslatableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;

  public UntranslatableException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  /** For an expression or a call that ES|QL lacks, or computes in another way. */
  public static UntranslatableException of(Object work) {
    return new UntranslatableException("ES|QL cannot compute " + work + " as SQL does");
  }

  public String reason() {
    return reason;
  }
}
