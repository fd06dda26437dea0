package io.flatql.engine.harness;

import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.List;

/** An input of any size that holds no memory: the numbers from 0, each with its remainder. */
public final class Sequence implements Operator {
  private final List<Symbol> layout;
  private final long count;
  private final long divisor;
  private long next;

  public Sequence(Symbol number, Symbol remainder, long count, long divisor) {
    this.layout = List.of(number, remainder);
    this.count = count;
    this.divisor = divisor;
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public Batch next() {
    int size = (int) Math.min(ExecutionOptions.DEFAULT_BATCH_ROWS, count - next);
    long[] numbers = new long[size];
    Arrays.setAll(numbers, row -> next + row);
    long[] remainders = Arrays.stream(numbers).map(number -> number % divisor).toArray();
    next += size;
    return size == 0
        ? null
        : new Batch(
            List.of(
                new LongVector(ScalarType.BIGINT, size, numbers, null),
                new LongVector(ScalarType.BIGINT, size, remainders, null)),
            size);
  }

  @Override
  public void close() {
    next = count;
  }
}
