package io.flatql.engine.expression;

import static io.flatql.planner.type.ScalarType.BOOLEAN;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The three-valued AND or OR, for each row, of the truth values added to it. */
final class TruthValues {
  private final long decisive;
  private final long[] values;
  private long @Nullable [] known;

  /** Starts an OR if the decisive value is 1, and an AND if it is 0. */
  TruthValues(int count, long decisive) {
    this.decisive = decisive;
    values = new long[count];
    Arrays.fill(values, decisive ^ 1);
  }

  /** Adds a truth value to a row's verdict, and tells whether it decides it. */
  boolean add(int row, LongVector truths, int at) {
    if (truths.isNull(at)) {
      addUnknown(row);
      return false;
    }
    if (truths.values()[at] != decisive) {
      return false;
    }
    values[row] = decisive;
    if (known != null) {
      Validity.set(known, row);
    }
    return true;
  }

  void addUnknown(int row) {
    if (values[row] != decisive) {
      if (known == null) {
        known = Validity.allSet(values.length);
      }
      Validity.clear(known, row);
    }
  }

  Vector build() {
    return new LongVector(BOOLEAN, values.length, values, known);
  }
}
