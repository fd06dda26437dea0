package io.flatql.engine.context;

import io.flatql.engine.memory.Reservation;
import java.util.ArrayDeque;
import java.util.Deque;

/** One run of one statement. Closing it frees whatever its operators still hold. */
public final class ExecutionContext implements AutoCloseable {
  private final ExecutionOptions options;
  private final Cancellation cancellation;
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();

  public ExecutionContext(ExecutionOptions options, Cancellation cancellation) {
    this.options = options;
    this.cancellation = cancellation;
  }

  public ExecutionOptions options() {
    return options;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** An empty reservation, for an owner such as "hash join". */
  public Reservation reserve(String owner) {
    Reservation reservation = new Reservation(options.memory(), owner);
    onClose(reservation::close);
    return reservation;
  }

  /** Adds a clean-up that does not throw. They run last first. */
  public synchronized void onClose(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  @Override
  public synchronized void close() {
    while (!cleanUps.isEmpty()) {
      cleanUps.pop().run();
    }
  }
}
