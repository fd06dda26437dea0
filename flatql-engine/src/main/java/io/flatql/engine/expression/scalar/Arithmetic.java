package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toValue;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernels of +, - and *, each with a loop of its own, and of the divisions. */
enum Arithmetic implements Kernel {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER;

  @Override
  public Vector apply(Batch arguments, SqlType type) {
    int count = arguments.rowCount();
    if (type.isFloating()) {
      double[] results = new double[count];
      compute(Kernels.doubles(arguments, 0), Kernels.doubles(arguments, 1), results);
      return Kernels.rounded(type, results);
    }
    if (WideVector.holds(type)) {
      return toValue(this::computeWide).apply(arguments, type);
    }
    long[] right = operand(arguments.column(1), type);
    long[] results = new long[count];
    compute(operand(arguments.column(0), type), right, results);
    Vector vector = Kernels.checked(type, results);
    return this == DIVIDE || this == REMAINDER
        ? Kernels.nullWhere(vector, row -> right[row] == 0)
        : vector;
  }

  /** The type of the result on two decimals. It stays in a long if the operands are. */
  SqlType decimalResult(List<Expr> arguments) {
    DecimalType left = (DecimalType) arguments.get(0).type();
    DecimalType right = (DecimalType) arguments.get(1).type();
    int scale =
        this == MULTIPLY ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
    if (scale > DecimalType.MAX_PRECISION) {
      throw new QueryException(
          ErrorCode.OVERFLOW,
          "%s times %s needs more than 38 digits after the point; CAST one to DOUBLE"
              .formatted(left, right));
    }
    int whole =
        this == MULTIPLY
            ? left.wholeDigits() + right.wholeDigits()
            : Math.max(left.wholeDigits(), right.wholeDigits()) + (this == REMAINDER ? 0 : 1);
    boolean staysLong =
        left.fitsLong()
            && right.fitsLong()
            && this != REMAINDER
            && (this != MULTIPLY || scale < DecimalType.MAX_LONG_PRECISION);
    int most = staysLong ? DecimalType.MAX_LONG_PRECISION : DecimalType.MAX_PRECISION;
    return new DecimalType(Math.min(whole + scale, most), scale);
  }

  /** An operand's longs, brought to the scale of the result unless they are to be multiplied. */
  private long[] operand(Vector vector, SqlType type) {
    long[] values = ((LongVector) vector).values();
    int shift = Decimals.scale(type) - Decimals.scale(vector.type());
    if (shift == 0 || this == MULTIPLY) {
      return values;
    }
    long factor = Decimals.powerOfTen(shift);
    long[] scaled = new long[vector.length()];
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = Math.multiplyExact(values[i], factor);
    }
    return scaled;
  }

  private void compute(long[] left, long[] right, long[] results) {
    switch (this) {
      case ADD -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = Math.addExact(left[i], right[i]);
        }
      }
      case SUBTRACT -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = Math.subtractExact(left[i], right[i]);
        }
      }
      case MULTIPLY -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = Math.multiplyExact(left[i], right[i]);
        }
      }
      case DIVIDE -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = right[i] == -1 ? Math.negateExact(left[i]) : left[i] / nonZero(right[i]);
        }
      }
      case REMAINDER -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = left[i] % nonZero(right[i]);
        }
      }
    }
  }

  private void compute(double[] left, double[] right, double[] results) {
    switch (this) {
      case ADD -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = left[i] + right[i];
        }
      }
      case SUBTRACT -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = left[i] - right[i];
        }
      }
      case MULTIPLY -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = left[i] * right[i];
        }
      }
      case DIVIDE -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = left[i] / right[i];
        }
      }
      case REMAINDER -> {
        for (int i = 0; i < results.length; i++) {
          results[i] = left[i] % right[i];
        }
      }
    }
  }

  private @Nullable BigDecimal computeWide(ArgumentRow row) {
    BigDecimal left = row.decimal(0);
    BigDecimal right = row.decimal(1);
    BigDecimal result =
        switch (this) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
          case DIVIDE -> right.signum() == 0 ? null : left.divideToIntegralValue(right);
          case REMAINDER -> right.signum() == 0 ? null : left.remainder(right);
        };
    return result == null ? null : Decimals.fit(result, (DecimalType) row.resultType());
  }

  private static long nonZero(long divisor) {
    return divisor == 0 ? 1 : divisor;
  }
}
