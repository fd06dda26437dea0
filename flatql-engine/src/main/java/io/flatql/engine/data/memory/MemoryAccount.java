package io.flatql.engine.data.memory;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The reservations of one part of a statement, so that its end frees them all. Thread-safe. */
public final class MemoryAccount implements AutoCloseable {
  private final StatementMemory statement;
  private final Runnable checkpoint;
  private final Set<Reservation> holding = new HashSet<>();
  private long startingCharge;
  private boolean closed;

  /** An empty account, whose waits for memory end when the checkpoint throws. */
  public MemoryAccount(StatementMemory statement, Runnable checkpoint) {
    this.statement = statement;
    this.checkpoint = checkpoint;
  }

  /** An account for a part of the same statement that ends before the rest does. */
  public MemoryAccount nested() {
    return new MemoryAccount(statement, checkpoint);
  }

  /** Waits until it is the statement's turn to start an attempt, which may then be preempted. */
  public void admit() {
    statement.setRestartable(false);
    long charge = statement.start(checkpoint);
    if (charge < 0) {
      throw new QueryException(
          ErrorCode.MEMORY_LIMIT,
          "Streams that nobody is reading hold the memory budget of %d MB; close them, or raise memoryLimit"
              .formatted(statement.budget().limit() >> 20));
    }
    startingCharge = charge;
    statement.setRestartable(true);
    if (statement.planBytes() > 0) {
      reserve("plan").cover(statement.planBytes());
    }
  }

  /** An empty reservation, for an owner such as "hash join". */
  public Reservation reserve(String owner) {
    return new Reservation(this, owner);
  }

  public StatementMemory statement() {
    return statement;
  }

  /** Gives everything back, and refuses all that is asked later. */
  @Override
  public void close() {
    synchronized (statement.budget()) {
      closed = true;
      List.copyOf(holding).forEach(Reservation::close);
      statement.giveBack(startingCharge);
      startingCharge = 0;
    }
  }

  Runnable checkpoint() {
    return checkpoint;
  }

  // The caller of each method below holds the budget's monitor.

  boolean isClosed() {
    return closed;
  }

  void setHolding(Reservation reservation, boolean isHolding) {
    if (isHolding) {
      holding.add(reservation);
    } else {
      holding.remove(reservation);
    }
  }
}
