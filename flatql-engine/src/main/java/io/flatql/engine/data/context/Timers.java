package io.flatql.engine.data.context;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs short tasks after a delay, on a thread that ends when none is due. The JDK's own timer
 * thread never ends, and would keep the class loader of the application that started it.
 */
public final class Timers {
  private static final ScheduledThreadPoolExecutor EXECUTOR = newExecutor();

  private Timers() {}

  /** Schedules a task that does not block. Cancel it once it is no longer needed. */
  public static Future<?> after(Duration delay, Runnable task) {
    return EXECUTOR.schedule(task, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  private static ScheduledThreadPoolExecutor newExecutor() {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(null, task, "flatql-timer", 0, false);
              thread.setDaemon(true);
              return thread;
            });
    executor.setRemoveOnCancelPolicy(true);
    executor.setKeepAliveTime(1, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }
}
