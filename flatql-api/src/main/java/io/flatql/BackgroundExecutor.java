package io.flatql;

import java.util.concurrent.Executor;

/** Runs the statements that no caller's thread does. */
final class BackgroundExecutor {
  /** A statement mostly waits, so each gets a thread, and none is left when it has ended. */
  static final Executor THREAD_PER_TASK =
      task -> {
        Thread thread = new Thread(task, "flatql-statement");
        thread.setDaemon(true);
        thread.start();
      };

  private BackgroundExecutor() {}
}
