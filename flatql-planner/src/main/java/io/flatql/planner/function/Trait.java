package io.flatql.planner.function;

/** A fact about a function that the binder, a rewrite or a source may rely on. */
public enum Trait {
  /** The result is NULL when any argument is NULL. */
  STRICT,
  /** Equal arguments may give different results, so a call is never folded, copied or moved. */
  VOLATILE,
  /** The result is a list that may be huge. It is not folded, so that UNNEST can stream it. */
  GENERATOR,
  /** An aggregate whose result can depend on the order in which its rows arrive. */
  ORDER_SENSITIVE,
  /** An aggregate that a source may estimate. The engine computes it exactly. */
  ESTIMATE,
  /** An aggregate that is NULL over no rows. */
  NULL_WHEN_EMPTY,
  /** An aggregate that takes its first argument from WITHIN GROUP. */
  ORDERED_SET,
  /** A window function that takes IGNORE NULLS. */
  CAN_IGNORE_NULLS
}
