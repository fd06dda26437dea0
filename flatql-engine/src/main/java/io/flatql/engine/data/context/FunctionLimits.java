package io.flatql.engine.data.context;

import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds the functions of a statement to its memory and its time. It is bound to the thread, because
 * functions also run where no operator does, as when the planner folds a constant.
 */
public final class FunctionLimits {
  private static final long FEWEST_BYTES = 4 << 20;
  private static final long MOST_BYTES = 128 << 20;

  /** The statement's starting charge covers smaller results. */
  private static final long UNCOUNTED_BYTES = 16 << 10;

  /** A result exists as a Java value, in a builder that grows, and as a vector. */
  private static final int COPIES = 3;

  private static final int BYTES_PER_OBJECT = 54;
  private static final int FEWEST_COUNTED_PARTS = 4096;
  private static final long STEPS_PER_CHECK = 1 << 16;
  private static final ThreadLocal<@Nullable FunctionLimits> CURRENT = new ThreadLocal<>();

  private final Cancellation cancellation;
  private final Reservation results;
  private final Reservation constants;
  private final long mostBytes;
  private double produced;
  private long covered = UNCOUNTED_BYTES;
  private long constantBytes;
  private long steps;

  /** The functions of one expression would build too much for one batch. Fewer rows may do. */
  public static final class ResultTooLargeException extends QueryException {
    private static final long serialVersionUID = 1L;

    ResultTooLargeException(long mostBytes) {
      super(
          ErrorCode.LIMIT_EXCEEDED,
          "The functions of a statement may produce at most %d MB at a time%s"
              .formatted(mostBytes >> 20, mostBytes < MOST_BYTES ? "; raise memoryLimit" : ""));
    }
  }

  FunctionLimits(MemoryAccount memory, Cancellation cancellation) {
    this.cancellation = cancellation;
    this.results = memory.reserve("function's result");
    this.constants = memory.reserve("statement's constants");
    long share = memory.statement().budget().limit() / 8;
    this.mostBytes = Math.max(FEWEST_BYTES, Math.min(MOST_BYTES, share));
  }

  /** The limits of the statement that this thread is running, or else those of the JVM. */
  public static FunctionLimits current() {
    FunctionLimits limits = CURRENT.get();
    if (limits != null) {
      return limits;
    }
    // A closed account counts nothing, so nothing has to be given back.
    MemoryAccount none =
        new MemoryAccount(StatementMemory.unqueued(MemoryBudget.jvmDefault()), () -> {});
    none.close();
    return new FunctionLimits(none, new Cancellation(null));
  }

  /** Does work on this thread under these limits. */
  <T extends @Nullable Object> T apply(Supplier<T> work) {
    FunctionLimits outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      endBatch();
      CURRENT.set(outer);
    }
  }

  /** Reserves bytes that a function is about to build, or refuses them. */
  public void willProduce(double bytes) {
    produced += bytes;
    if (produced > covered) {
      if (produced > mostBytes) {
        throw new ResultTooLargeException(mostBytes);
      }
      covered = Math.min(mostBytes, (long) (produced * 1.25));
      results.cover(COPIES * covered);
    }
  }

  /** Declares a Java object for each part of one value, such as each word of a text. */
  public void willBox(long parts) {
    if (parts > FEWEST_COUNTED_PARTS) {
      willProduce((double) parts * BYTES_PER_OBJECT / COPIES);
    }
  }

  /** The bytes declared for the present batch. */
  public double produced() {
    return produced;
  }

  /** Takes back what was declared since {@link #produced} gave this, because it is garbage now. */
  public void forgetSince(double earlier) {
    produced = earlier;
  }

  /** Frees the intermediate results of the expression that was last evaluated. */
  public void endBatch() {
    produced = 0;
    covered = UNCOUNTED_BYTES;
    results.close();
  }

  /** Counts a folded constant until the statement ends. */
  public void keepConstant(long bytes) {
    if (bytes > UNCOUNTED_BYTES && CURRENT.get() != null) {
      constantBytes += bytes;
      if (constantBytes > 2 * mostBytes) {
        throw new ResultTooLargeException(2 * mostBytes);
      }
      constants.cover(constantBytes);
    }
  }

  /** Declares work that a costly function is about to do, and throws if the statement must end. */
  public void willWork(long moreSteps) {
    steps += moreSteps;
    if (steps >= STEPS_PER_CHECK) {
      steps = 0;
      cancellation.check();
    }
  }
}
