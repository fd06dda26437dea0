package io.flatql.engine.operator;

import io.flatql.engine.data.context.Cancellation;

/** Checks for cancellation each time that enough small steps of work have added up. */
public final class CancellationPoller {
  private static final int STEPS_PER_CHECK = 1 << 14;

  private final Cancellation cancellation;
  private long steps;

  public CancellationPoller(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  public void advance(int count) {
    steps += count;
    if (steps >= STEPS_PER_CHECK) {
      steps = 0;
      cancellation.check();
    }
  }
}
