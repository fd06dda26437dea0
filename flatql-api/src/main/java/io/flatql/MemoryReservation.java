package io.flatql;

import io.flatql.engine.data.memory.Reservation;

/**
 * A share of the memory budget for rows that the reader of a stream keeps. It lets a writer buffer
 * as much as the running statements can spare.
 *
 * <pre>{@code
 * try (RowStream rows = flatql.stream(sql); MemoryReservation memory = rows.reserveMemory()) {
 *   int size = memory.tryResize(64 << 20) ? 64 << 20 : 64 << 10;
 *   rows.writeArrow(new BufferedOutputStream(target, size));
 * }
 * }</pre>
 */
public final class MemoryReservation implements AutoCloseable {
  private final Reservation memory;

  MemoryReservation(Reservation memory) {
    this.memory = memory;
  }

  /**
   * Sets the size, or returns false and keeps the old one: the caller should then hold less. A
   * reservation that makes its statement large may wait for the statement's turn.
   */
  public boolean tryResize(long bytes) {
    return Failures.translate(() -> memory.tryResize(Math.max(0, bytes)));
  }

  /** Gives the memory back. */
  @Override
  public void close() {
    memory.close();
  }
}
