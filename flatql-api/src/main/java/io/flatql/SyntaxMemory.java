package io.flatql;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.memory.MemoryListener;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.parser.SqlParser;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts the trees that a long statement becomes, which are many times the size of its text. */
final class SyntaxMemory {
  /** A statement's starting charge covers the trees of a shorter text. */
  private static final int LONGEST_UNCOUNTED = 4_096;

  private static final int BYTES_PER_TOKEN = 800;

  /** The parser takes a short cut through a list of unsigned numbers, texts and parameters. */
  private static final int BYTES_PER_LISTED_TOKEN = 140;

  private static final Pattern TOKEN = Pattern.compile("(?:'[^']*+')++|\\w++|\\S");
  private static final Pattern LITERAL_LIST =
      Pattern.compile(
          "(?i)\\bIN\\s*+\\((?:%1$s)*+\\)|\\bVALUES(?:%1$s|[()])*+"
              .formatted("'[^']*+'|[\\d.,?\\s]"));

  /** The trees of the long statements that have their turn take up to this share of the budget. */
  private static final int TREES_PER_BUDGET = 8;

  private static final Map<MemoryBudget, Semaphore> ROOM_FOR_TREES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private SyntaxMemory() {}

  /** Parses a text when there is room for its tree, and within the time-out. */
  static <T> T parse(
      String text, MemoryBudget budget, @Nullable Duration timeout, Supplier<T> parser) {
    if (text.length() <= LONGEST_UNCOUNTED) {
      return parser.get();
    }
    Runnable checkpoint = new Cancellation(timeout)::check;
    try (StatementMemory memory = StatementMemory.queued(budget, MemoryListener.NONE);
        MemoryAccount account = new MemoryAccount(memory, checkpoint)) {
      if (!account.reserve("syntax tree").tryGrowNeeded(bytesOf(text))) {
        throw new QueryException(
            ErrorCode.LIMIT_EXCEEDED,
            "The statement has too many words and symbols for the memory budget of %d MB; pass long lists as parameters, as in IN (?), or raise memoryLimit"
                .formatted(budget.limit() >> 20));
      }
      return SqlParser.withCheckpoint(checkpoint, parser);
    }
  }

  /**
   * Parses and runs a statement when its turn has come. A statement that waits to start holds its
   * tree, which is not counted until then, so only a few long ones may get that far at once.
   */
  static <T> T inTurn(String text, MemoryBudget budget, Duration timeout, Supplier<T> statement) {
    if (text.length() <= LONGEST_UNCOUNTED) {
      return statement.get();
    }
    int allKilobytes = (int) Math.min(Integer.MAX_VALUE, (budget.limit() / TREES_PER_BUDGET) >> 10);
    int kilobytes = (int) Math.min(allKilobytes, bytesOf(text) >> 10);
    Semaphore room =
        ROOM_FOR_TREES.computeIfAbsent(budget, key -> new Semaphore(allKilobytes, true));
    Cancellation cancellation = new Cancellation(timeout);
    while (!tryAcquire(room, kilobytes, timeout)) {
      Failures.run(cancellation::check);
    }
    try {
      return statement.get();
    } finally {
      room.release(kilobytes);
    }
  }

  private static boolean tryAcquire(Semaphore room, int permits, Duration timeout) {
    try {
      return room.tryAcquire(permits, TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      // The caller's check reports the interrupt.
      Thread.currentThread().interrupt();
      return false;
    }
  }

  static long bytesOf(String text) {
    if (text.length() <= LONGEST_UNCOUNTED) {
      return 0;
    }
    long all = TOKEN.matcher(text).results().count();
    long unlisted = TOKEN.matcher(LITERAL_LIST.matcher(text).replaceAll(" ")).results().count();
    return BYTES_PER_TOKEN * unlisted + BYTES_PER_LISTED_TOKEN * (all - unlisted);
  }
}
