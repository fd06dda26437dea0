package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.SqlType;

/** Reduces longs or doubles to one of their own type with an associative operation. */
public final class ReduceFold extends WordFold {
  private static final int WIDTH = 2;
  private static final int VALUE = 1;

  private final Operation operation;
  private final boolean isFloating;

  /** How two values become one. */
  public enum Operation {
    MIN,
    MAX,
    /** For longs. */
    AND,
    /** For longs. */
    OR,
    /** For longs. */
    XOR,
    /** For doubles. */
    PRODUCT
  }

  public ReduceFold(SqlType type, Operation operation) {
    super(type, WIDTH);
    this.operation = operation;
    this.isFloating = type.isFloating();
  }

  /** Whether the type's values are single longs or doubles. */
  public static boolean supports(SqlType type) {
    return LongVector.holds(type) || type.isFloating();
  }

  @Override
  public void add(int[] slots, Batch rows) {
    int count = rows.rowCount();
    if (rows.column(0) instanceof DoubleVector doubles) {
      double[] values = doubles.values();
      for (int i = 0; i < count; i++) {
        int offset = slots[i] * WIDTH;
        boolean isFirst = words[offset]++ == 0;
        setDouble(
            offset + VALUE,
            isFirst ? values[i] : reduceDoubles(getDouble(offset + VALUE), values[i]));
      }
      return;
    }
    long[] values = ((LongVector) rows.column(0)).values();
    for (int i = 0; i < count; i++) {
      int offset = slots[i] * WIDTH;
      boolean isFirst = words[offset]++ == 0;
      words[offset + VALUE] = isFirst ? values[i] : reduceLongs(words[offset + VALUE], values[i]);
    }
  }

  @Override
  public void addToFirst(Batch rows) {
    int count = rows.rowCount();
    int first = words[0] == 0 ? 1 : 0;
    if (count == 0) {
      return;
    }
    if (rows.column(0) instanceof DoubleVector doubles) {
      double[] values = doubles.values();
      double reduced = first == 1 ? values[0] : getDouble(VALUE);
      for (int i = first; i < count; i++) {
        reduced = reduceDoubles(reduced, values[i]);
      }
      setDouble(VALUE, reduced);
    } else {
      long[] values = ((LongVector) rows.column(0)).values();
      long reduced = first == 1 ? values[0] : words[VALUE];
      for (int i = first; i < count; i++) {
        reduced = reduceLongs(reduced, values[i]);
      }
      words[VALUE] = reduced;
    }
    words[0] += count;
  }

  @Override
  void combine(int targetOffset, int sourceOffset) {
    int target = targetOffset + VALUE;
    int source = sourceOffset + VALUE;
    if (isFloating) {
      setDouble(target, reduceDoubles(getDouble(target), getDouble(source)));
    } else {
      words[target] = reduceLongs(words[target], words[source]);
    }
  }

  @Override
  void append(VectorBuilder results, int offset) {
    if (results instanceof DoubleVector.Builder doubles) {
      doubles.append(getDouble(offset + VALUE));
    } else {
      ((LongVector.Builder) results).append(words[offset + VALUE]);
    }
  }

  private long reduceLongs(long left, long right) {
    if (operation == Operation.MIN) {
      return Math.min(left, right);
    }
    if (operation == Operation.MAX) {
      return Math.max(left, right);
    }
    if (operation == Operation.AND) {
      return left & right;
    }
    return operation == Operation.OR ? left | right : left ^ right;
  }

  private double reduceDoubles(double left, double right) {
    if (operation == Operation.MIN) {
      return DoubleVector.compare(right, left) < 0 ? right : left;
    }
    if (operation == Operation.MAX) {
      return DoubleVector.compare(right, left) > 0 ? right : left;
    }
    return left * right;
  }
}
