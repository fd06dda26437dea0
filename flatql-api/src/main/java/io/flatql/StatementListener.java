package io.flatql;

import org.jspecify.annotations.Nullable;

/**
 * Is told how statements are getting on, for progress bars, metrics and logs of slow statements.
 *
 * <p>The calls for one statement never overlap, but may come from any thread and hold the statement
 * up. An exception that a listener throws is logged and does not affect the statement.
 */
public interface StatementListener {
  /** Called as rows are fetched or handed out, at most ten times a second. */
  default void onProgress(StatementStats soFar) {}

  /**
   * Called exactly once, and last.
   *
   * @param failure null if the statement gave all its rows, or its stream was closed early
   */
  default void onEnd(StatementStats total, @Nullable FlatQLException failure) {}
}
