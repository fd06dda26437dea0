package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.type.SqlType;

/** Compares two vectors. A comparison cannot fail, so it runs over the NULL rows too. */
final class ComparisonKernel implements Kernel {
  private final boolean seesNulls;

  /** The answers for less, equal and greater, in bits 0, 1 and 2. */
  private final int answers;

  ComparisonKernel(Comparison.Operator operator) {
    seesNulls = operator.seesNulls();
    answers =
        switch (operator) {
          case LESS -> 0b001;
          case EQUAL, NOT_DISTINCT -> 0b010;
          case LESS_OR_EQUAL -> 0b011;
          case GREATER -> 0b100;
          case NOT_EQUAL, DISTINCT -> 0b101;
          case GREATER_OR_EQUAL -> 0b110;
        };
  }

  @Override
  public Vector apply(Batch arguments, SqlType type) {
    Vector left = arguments.column(0);
    Vector right = arguments.column(1);
    long[] results = new long[arguments.rowCount()];
    long[] validity = Validity.and(left.validity(), right.validity(), results.length);
    if (seesNulls && validity != null) {
      compareRows(left, right, results);
      return new LongVector(type, results.length, results, null);
    }
    if (left instanceof LongVector first && right instanceof LongVector second) {
      compareLongs(first.values(), second.values(), results);
    } else if (left instanceof DoubleVector first && right instanceof DoubleVector second) {
      compareDoubles(first.values(), second.values(), results);
    } else if (left instanceof TextVector first && right instanceof TextVector second) {
      compareTexts(first, second, results);
    } else {
      compareRows(left, right, results);
    }
    return new LongVector(type, results.length, results, validity);
  }

  private void compareLongs(long[] left, long[] right, long[] results) {
    for (int i = 0; i < results.length; i++) {
      int outcome = (left[i] >= right[i] ? 1 : 0) + (left[i] > right[i] ? 1 : 0);
      results[i] = (answers >> outcome) & 1;
    }
  }

  private void compareDoubles(double[] left, double[] right, long[] results) {
    for (int i = 0; i < results.length; i++) {
      results[i] = answer(DoubleVector.compare(left[i], right[i]));
    }
  }

  private void compareTexts(TextVector left, TextVector right, long[] results) {
    for (int i = 0; i < results.length; i++) {
      results[i] = answer(left.compareValues(i, right, i));
    }
  }

  private void compareRows(Vector left, Vector right, long[] results) {
    for (int i = 0; i < results.length; i++) {
      results[i] = answer(left.compare(i, right, i));
    }
  }

  private int answer(int order) {
    return (answers >> (Integer.signum(order) + 1)) & 1;
  }
}
