package io.flatql.engine.expression.cast;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The outcome of a conversion to a type held in a long, in which rows can fail. */
final class LongResults {
  private final Vector source;
  private final SqlType type;
  private final long[] values;
  private long @Nullable [] succeeded;

  LongResults(Vector source, SqlType type) {
    this.source = source;
    this.type = type;
    this.values = new long[source.length()];
  }

  void set(int row, long value, boolean success) {
    values[row] = value;
    if (!success) {
      if (succeeded == null) {
        succeeded = Validity.allSet(values.length);
      }
      Validity.clear(succeeded, row);
    }
  }

  Vector build() {
    return new LongVector(
        type, values.length, values, Validity.and(source.validity(), succeeded, values.length));
  }
}
