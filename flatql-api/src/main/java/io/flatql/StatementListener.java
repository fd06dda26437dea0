package io.flatql;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Is told how statements are getting on, for progress bars, metrics, traces and logs of slow
 * statements.
 *
 * <pre>{@code
 * FlatQL.builder(client).listener(new StatementListener() {
 *   public void onEnd(StatementStats total, FlatQLException failure) {
 *     registry.timer("flatql.statement", "name", total.name()).record(total.elapsed());
 *   }
 * }).build();
 * }</pre>
 *
 * <p>The calls for one statement never overlap, and they hold the statement up. They may come from
 * any thread but the client's I/O threads. An exception that a listener throws is logged and does
 * not affect the statement.
 */
public interface StatementListener {
  /** Called exactly once, and first, on the thread that starts the statement. */
  default void onStart(StatementStats start) {}

  /** Called as rows are fetched or handed out, at most ten times a second. */
  default void onProgress(StatementStats soFar) {}

  /** Called once for every request, some time after it has ended. */
  default void onRequest(StatementStats soFar, SentRequest request) {}

  /** Called after each wait for memory that other statements held. */
  default void onWait(StatementStats soFar, Duration time) {}

  /**
   * Called after each write to a spill file.
   *
   * @param operator such as "sort" or "hash join"
   */
  default void onSpill(StatementStats soFar, String operator, long bytes) {}

  /**
   * Called exactly once, and last.
   *
   * @param failure null if the statement gave all its rows, or its stream was closed early
   */
  default void onEnd(StatementStats total, @Nullable FlatQLException failure) {}
}
