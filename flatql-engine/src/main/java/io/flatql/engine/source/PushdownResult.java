package io.flatql.engine.source;

import io.flatql.engine.operator.Operator;

/** A source's answer to an offer of {@link Work}. */
public sealed interface PushdownResult {
  /** The source cannot do the work, for a reason that the explain shows. */
  record Declined(String reason) implements PushdownResult {}

  /** The source will do the work. Nothing is sent until the read is opened. */
  non-sealed interface Read extends PushdownResult {
    /**
     * Sends the first request at once, so that independent reads overlap. Only now is it known
     * whether the table's snapshot is pinned.
     */
    Operator open();

    /** Records in the scan's trace what {@link #open} would push and send, and sends nothing. */
    default void describe() {}

    /** Whether a part of the table cannot do the work, so that its rows are fetched. */
    default boolean fetchesSomeRows() {
      return false;
    }
  }
}
