package io.flatql.engine.sort;

import io.flatql.engine.context.Cancellation;

/** Checks for cancellation each time that enough small steps of work have added up. */
final class Progress {
  private static final int STEPS_PER_CHECK = 1 << 16;

  private final Cancellation cancellation;
  private long steps;

  Progress(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  void advance(int count) {
    steps += count;
    if (steps >= STEPS_PER_CHECK) {
      steps = 0;
      cancellation.check();
    }
  }
}
