package io.flatql.planner.function;

/** How a function's result follows one argument while the other arguments stay the same. */
public enum Monotonicity {
  /** The result never falls as the argument rises, and is NULL only where the argument is. */
  INCREASING,
  /** The result never rises as the argument rises, and is NULL only where the argument is. */
  DECREASING,
  /** Nothing is promised. */
  NONE
}
