package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.Reservation;

/** A reservation for a holding that changes size. A batch's worth of it needs no reserving. */
public final class WorkingMemory implements AutoCloseable {
  private final Reservation reservation;
  private final long allowance;

  public WorkingMemory(ExecutionContext context, String owner) {
    reservation = context.reserve(owner);
    allowance = context.options().batchBytes();
  }

  /** Sets the size, unless the budget would rather that the holder did without. */
  public boolean request(long bytes) {
    return reservation.tryResize(Math.max(0, bytes - allowance));
  }

  /** Sets the size, or fails the statement. */
  public void require(long bytes) {
    long change = Math.max(0, bytes - allowance) - reservation.size();
    if (change > 0) {
      reservation.grow(change);
    } else if (change < 0) {
      reservation.shrink(-change);
    }
  }

  @Override
  public void close() {
    reservation.close();
  }
}
