package io.flatql;

import io.flatql.engine.data.context.Cancellation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Cancels statements from any thread, even while they are still starting. Give it to them with
 * {@link Relation#cancelledBy}.
 *
 * <pre>{@code
 * Canceller canceller = new Canceller();
 * stopButton.addActionListener(click -> canceller.cancel());
 * QueryResult result = report.cancelledBy(canceller).fetch();
 * }</pre>
 */
public final class Canceller {
  private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  /** A canceller that has not been used. */
  public Canceller() {}

  /**
   * Makes its statements fail with {@link FlatQLException.Code#CANCELLED}: those that are running,
   * and any that start later. It does not wait for them.
   */
  public void cancel() {
    cancelled = true;
    running.forEach(Cancellation::cancel);
  }

  /** Whether {@link #cancel} has been called. */
  public boolean isCancelled() {
    return cancelled;
  }

  void watch(Cancellation statement) {
    running.add(statement);
    if (cancelled) {
      statement.cancel();
    }
  }

  void forget(Cancellation statement) {
    running.remove(statement);
  }
}
