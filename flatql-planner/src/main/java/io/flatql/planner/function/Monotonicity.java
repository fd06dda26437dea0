package io.flatql.planner.function;

/**
 * How a function's result follows one argument while the other arguments stay the same. Each
 * promise leaves out NaN and the values for which the function fails, and includes that the result
 * is NULL just where the argument is.
 */
public enum Monotonicity {
  /** The result never falls as the argument rises. */
  INCREASING,
  /** The result never rises as the argument rises. */
  DECREASING,
  /**
   * The result changes direction only at turning points, which the function can name. Of a time
   * that is written as text, this holds only for years of four digits.
   */
  PIECEWISE,
  /** Nothing is promised. */
  NONE;

  /** How a function of this kind follows a value that the inner function is applied to first. */
  public Monotonicity after(Monotonicity inner) {
    if (this == NONE || inner == NONE) {
      return NONE;
    }
    if (this == PIECEWISE || inner == PIECEWISE) {
      return PIECEWISE;
    }
    return this == inner ? INCREASING : DECREASING;
  }
}
