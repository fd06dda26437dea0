package io.flatql.engine.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.FlakyBudget;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The test that every operator passes. With batches of random sizes and under every {@link
 * Hardship}, it gives the expected rows or the error that the hardship allows, and once closed it
 * holds no memory, file or input.
 */
public final class OperatorHarness {
  private static final long TINY_MEMORY = 24 << 10;
  private static final long TINY_DISK = 16 << 10;
  private static final int[] BATCH_SIZES = {3, 16, 70, ExecutionOptions.DEFAULT_BATCH_ROWS};

  /** Makes the operator under test, over inputs in the order in which their rows were given. */
  public interface Factory {
    Operator create(List<Operator> inputs, ExecutionContext context);
  }

  /** What a run must cope with, and the error with which it may fail. */
  private enum Hardship {
    NONE(null),
    TINY_BUDGET(null),
    FLAKY_SPILLABLE_RESERVATIONS(null),
    FLAKY_RESERVATIONS(ErrorCode.MEMORY_LIMIT),
    NO_SPILLING(ErrorCode.MEMORY_LIMIT),
    FULL_DISK(ErrorCode.SPILL_FAILED),
    FAILING_INPUT(ErrorCode.CLUSTER_ERROR),
    CANCELLATION(ErrorCode.CANCELLED),
    EARLY_CLOSE(null);

    private final ErrorCode allowedError;

    Hardship(ErrorCode allowedError) {
      this.allowedError = allowedError;
    }
  }

  private final long seed;
  private final List<Rows> inputs;
  private final Factory factory;
  private long tinyMemory = TINY_MEMORY;

  public OperatorHarness(long seed, List<Rows> inputs, Factory factory) {
    this.seed = seed;
    this.inputs = inputs;
    this.factory = factory;
  }

  /** For an operator that holds something which cannot spill, such as one large value. */
  public OperatorHarness needingMemory(long bytes) {
    tinyMemory = bytes;
    return this;
  }

  public void givesInOrder(List<List<Object>> expected) {
    gives(rows -> assertThat(rows).isEqualTo(expected));
  }

  public void givesInAnyOrder(List<List<Object>> expected) {
    gives(rows -> assertThat(counts(rows)).isEqualTo(counts(expected)));
  }

  /** Runs the assertion on the rows of every run that reaches its end. */
  public void gives(Consumer<List<List<Object>>> assertion) {
    for (Hardship hardship : Hardship.values()) {
      try {
        run(
            hardship,
            new Random(seed * Hardship.values().length * 7919 + hardship.ordinal() * 104_729L),
            assertion);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + " failed under " + hardship, e);
      }
    }
  }

  private void run(Hardship hardship, Random random, Consumer<List<List<Object>>> assertion) {
    long offHeapBefore = ArrowMemory.allocated();
    try (ExecutionContext context = context(hardship, random)) {
      List<Input> sources = Items.map(inputs, rows -> new Input(rows, hardship, context, random));
      Operator operator = factory.create(List.copyOf(sources), context);
      try (operator) {
        if (hardship == Hardship.EARLY_CLOSE) {
          operator.next();
        } else {
          assertion.accept(drain(operator));
        }
      } catch (QueryException e) {
        if (e.code() != hardship.allowedError) {
          throw e;
        }
      }
      operator.close();
      assertThat(sources).as("inputs left open").allMatch(source -> source.closed);
      assertThat(context.options().memory().used()).as("bytes still reserved").isZero();
      assertThat(context.addBytesOnDisk(0)).as("bytes still on disk").isZero();
      assertThat(ArrowMemory.allocated()).as("bytes off the heap").isEqualTo(offHeapBefore);
    }
  }

  private ExecutionContext context(Hardship hardship, Random random) {
    MemoryBudget memory =
        switch (hardship) {
          case NONE -> new MemoryBudget(Contexts.AMPLE_MEMORY);
          case FLAKY_SPILLABLE_RESERVATIONS ->
              new FlakyBudget(Contexts.AMPLE_MEMORY, random.nextLong(), 0.15, 0);
          case FLAKY_RESERVATIONS ->
              new FlakyBudget(Contexts.AMPLE_MEMORY, random.nextLong(), 0, 0.05);
          default -> new MemoryBudget(tinyMemory);
        };
    return Contexts.of(
        memory,
        BATCH_SIZES[random.nextInt(BATCH_SIZES.length)],
        hardship == Hardship.NO_SPILLING ? null : Contexts.TEMPORARY_FOLDER,
        hardship == Hardship.FULL_DISK ? TINY_DISK : Long.MAX_VALUE);
  }

  /** All the rows of an operator, whose batches must keep to its contract. */
  public static List<List<Object>> drain(Operator operator) {
    List<List<Object>> rows = new ArrayList<>();
    operator.forEach(
        batch -> {
          assertThat(batch.rowCount()).isPositive();
          assertThat(Items.map(batch.columns(), Vector::type)).isEqualTo(operator.types());
          assertThat(batch.columns()).allMatch(column -> column.length() == batch.rowCount());
          rows.addAll(Rows.valuesOf(batch));
        });
    assertThat(operator.next()).as("a batch after the end").isNull();
    return rows;
  }

  private static Map<List<Object>, Long> counts(List<List<Object>> rows) {
    return rows.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
  }

  /** An input that may fail, or cancel the statement, at a random batch. */
  private static final class Input implements Operator {
    private final List<Symbol> layout;
    private final Deque<Batch> batches;
    private final Hardship hardship;
    private final Cancellation cancellation;
    private final int batchesAfterFault;
    private boolean closed;

    Input(Rows rows, Hardship hardship, ExecutionContext context, Random random) {
      layout = rows.layout();
      batches =
          new ArrayDeque<>(rows.batches(BATCH_SIZES[random.nextInt(BATCH_SIZES.length)], random));
      this.hardship = hardship;
      cancellation = context.cancellation();
      batchesAfterFault = random.nextInt(batches.size() + 1);
    }

    @Override
    public List<Symbol> layout() {
      return layout;
    }

    @Override
    public Batch next() {
      if (batches.size() == batchesAfterFault && hardship == Hardship.FAILING_INPUT) {
        throw new QueryException(ErrorCode.CLUSTER_ERROR, "The input failed");
      }
      if (batches.size() == batchesAfterFault && hardship == Hardship.CANCELLATION) {
        cancellation.cancel();
      }
      return closed ? null : batches.poll();
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
