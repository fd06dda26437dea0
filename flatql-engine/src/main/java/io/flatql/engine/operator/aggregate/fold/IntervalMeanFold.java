package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import java.math.BigInteger;

/** The mean of intervals. What is left of months goes to days, and of days to microseconds. */
public final class IntervalMeanFold extends WordFold {
  private static final int WIDTH = 4;
  private static final int MONTHS = 1;
  private static final int DAYS = 2;
  private static final int MICROS = 3;

  public IntervalMeanFold() {
    super(ScalarType.INTERVAL, WIDTH);
  }

  @Override
  public void add(int[] slots, Batch rows) {
    WideVector intervals = (WideVector) rows.column(0);
    for (int i = 0; i < rows.rowCount(); i++) {
      IntervalValue interval = intervals.interval(i);
      words[slots[i] * WIDTH]++;
      addParts(slots[i] * WIDTH, interval.months(), interval.days(), interval.micros());
    }
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    addParts(
        targetOffset,
        words[sourceOffset + MONTHS],
        words[sourceOffset + DAYS],
        words[sourceOffset + MICROS]);
  }

  @Override
  void append(VectorBuilder results, int offset) {
    long rows = words[offset];
    long months = words[offset + MONTHS];
    long days = words[offset + DAYS];
    long daysOfMonths = months % rows * IntervalValue.DAYS_PER_MONTH;
    long micros =
        BigInteger.valueOf(days % rows + daysOfMonths % rows)
            .multiply(BigInteger.valueOf(IntervalValue.MICROS_PER_DAY))
            .add(BigInteger.valueOf(words[offset + MICROS]))
            .divide(BigInteger.valueOf(rows))
            .longValue();
    results.appendValue(
        new IntervalValue(
            (int) (months / rows), (int) (days / rows + daysOfMonths / rows), micros));
  }

  private void addParts(int offset, long months, long days, long micros) {
    words[offset + MONTHS] += months;
    words[offset + DAYS] += days;
    try {
      words[offset + MICROS] = Math.addExact(words[offset + MICROS], micros);
    } catch (ArithmeticException e) {
      throw new QueryException(ErrorCode.OVERFLOW, "The sum of the intervals is out of range", e);
    }
  }
}
