package io.flatql.engine.statement;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;

/** Stops the optimiser when the statement must end, or when it has had its time. */
final class PlanningLimit {
  private static final Duration LONGEST = Duration.ofSeconds(10);

  private final long deadline = System.nanoTime() + LONGEST.toNanos();
  private final Cancellation cancellation;

  PlanningLimit(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  void check() {
    cancellation.check();
    if (System.nanoTime() - deadline > 0) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement takes more than %d seconds to plan; simplify or divide it"
              .formatted(LONGEST.toSeconds()));
    }
  }
}
