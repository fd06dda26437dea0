package io.flatql.engine.data.memory;

import io.flatql.engine.data.memory.AdmissionQueue.Need;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;

/**
 * The share of the budget that one owner holds. It is taken before the memory is. A method that
 * takes more may wait for the statement's turn, or throw a {@link PreemptedException}, unless it
 * says otherwise. Thread-safe.
 */
public final class Reservation implements AutoCloseable {
  private final MemoryAccount account;
  private final StatementMemory statement;
  private final MemoryBudget budget;
  private final String owner;
  private Use use = Use.STATE;
  private volatile long size;

  /** What the bytes are for. The last two have limits of their own. */
  private enum Use {
    STATE,
    WORKING,
    READ_AHEAD
  }

  Reservation(MemoryAccount account, String owner) {
    this.account = account;
    this.statement = account.statement();
    this.budget = statement.budget();
    this.owner = owner;
  }

  public long size() {
    return size;
  }

  /**
   * Takes more, or returns false: the owner should then spill. It is refused well before the budget
   * is used up, so that other operators and statements can go on.
   */
  public boolean tryGrow(long bytes) {
    if (bytes <= 0) {
      return true;
    }
    statement.makeRoomFor(bytes, account.checkpoint());
    synchronized (budget) {
      return statement.takeWanted(bytes, size) && add(bytes, Use.STATE);
    }
  }

  /** Shrinks to the size, or grows to it as {@link #tryGrow} does. */
  public boolean tryResize(long bytes) {
    shrink(size - bytes);
    return tryGrow(bytes - size);
  }

  /**
   * Takes more for an owner that can neither spill nor bound what it needs, up to four fifths of
   * the budget. It waits while other statements have the memory.
   */
  public boolean tryGrowNeeded(long bytes) {
    return size + bytes <= budget.limit() - budget.limit() / 5 && await(bytes, Use.STATE);
  }

  /** Takes more, up to the whole budget, or fails the statement. It waits for others. */
  public void grow(long bytes) {
    if (!await(bytes, Use.STATE)) {
      throw new QueryException(
          ErrorCode.MEMORY_LIMIT,
          "The %s needs more memory than the budget of %d MB allows; raise memoryLimit"
              .formatted(owner, budget.limit() >> 20));
    }
  }

  /**
   * Sets the size for pages that are asked for before they are needed, or returns false. It may
   * refuse even the present size, so a read that asks before each page gives way to others.
   */
  public boolean tryReadAhead(long bytes) {
    statement.makeRoomFor(bytes - size, account.checkpoint());
    synchronized (budget) {
      long others = use == Use.READ_AHEAD ? 0 : size;
      if (budget.queue().isUnderPressure() || !budget.allowsReadAhead(size - others, bytes)) {
        return false;
      }
      shrink(size - bytes);
      long more = bytes - size;
      return statement.take(more, 0) && add(more, Use.READ_AHEAD);
    }
  }

  /**
   * Sets the size for working memory, such as a batch or a reply that the statement cannot go on
   * without. It waits while other statements have the memory, but never fails: if nobody can free
   * any, the statement goes on with less counted.
   */
  public void cover(long bytes) {
    long more;
    synchronized (budget) {
      shrink(size - bytes);
      add(0, Use.WORKING);
      more = Math.min(bytes - size, statement.workingBytesLeft());
    }
    if (more > 0) {
      await(more, Use.WORKING);
    }
  }

  /** Grows to the size as {@link #cover} does, but returns false where that would wait. */
  public boolean tryCoverNow(long bytes) {
    synchronized (budget) {
      long more = Math.min(bytes - size, statement.workingBytesLeft());
      return more <= 0
          || (!account.isClosed()
              && (statement.takeNow(more)
                  ? add(more, Use.WORKING)
                  : !budget.queue().hasOtherHolder(statement)));
    }
  }

  public void shrink(long bytes) {
    if (bytes > 0 && size > 0) {
      synchronized (budget) {
        long freed = Math.min(bytes, size);
        resize(size - freed, use);
        statement.giveBack(freed);
      }
    }
  }

  /** Gives everything back. The reservation can grow again. */
  @Override
  public void close() {
    shrink(Long.MAX_VALUE);
  }

  private boolean await(long bytes, Use newUse) {
    statement.makeRoomFor(bytes, account.checkpoint());
    Need need = newUse == Use.WORKING ? Need.WORKING_BYTES : Need.BYTES;
    if (bytes > 0 && !statement.await(need, bytes, account.checkpoint())) {
      return false;
    }
    synchronized (budget) {
      return add(bytes, newUse);
    }
  }

  /** Records bytes that the statement has taken, or returns them if the account has closed. */
  private boolean add(long bytes, Use newUse) {
    if (account.isClosed()) {
      statement.giveBack(bytes);
      return false;
    }
    resize(size + bytes, newUse);
    return true;
  }

  private void resize(long newSize, Use newUse) {
    tally(use, -size);
    tally(newUse, newSize);
    if ((size == 0) != (newSize == 0)) {
      account.setHolding(this, newSize > 0);
    }
    size = newSize;
    use = newUse;
  }

  private void tally(Use counted, long change) {
    if (counted == Use.WORKING) {
      statement.addWorking(change);
    } else if (counted == Use.READ_AHEAD) {
      budget.addReadAhead(change);
    }
  }
}
