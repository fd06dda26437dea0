package io.flatql.engine.expression.kernel;

import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.FLOAT;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.SqlType;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Makes kernels of scalar lambdas. */
public final class Kernels {
  private Kernels() {}

  /** Gives NULL where an argument is NULL, and shows the kernel only the other rows. */
  public static Kernel skippingNulls(Kernel kernel) {
    return (arguments, type) -> {
      int count = arguments.rowCount();
      long[] valid = null;
      for (Vector argument : arguments.columns()) {
        valid = Validity.and(valid, argument.validity(), count);
      }
      if (valid == null) {
        return kernel.apply(arguments, type);
      }
      int[] kept = new int[count];
      int[] origins = new int[count];
      int keptCount = 0;
      for (int i = 0; i < count; i++) {
        kept[keptCount] = i;
        origins[i] = Validity.get(valid, i) ? keptCount++ : -1;
      }
      return keptCount == 0
          ? Vector.constant(type, null, count)
          : kernel.apply(arguments.gather(kept, keptCount), type).gather(origins, count);
    };
  }

  /** For a result held in a long. An integer's range is checked. */
  public static Kernel toLong(ToLongFunction<ArgumentRow> function) {
    return (arguments, type) -> {
      long[] results = new long[arguments.rowCount()];
      for (ArgumentRow row = new ArgumentRow(arguments, type); row.next(); ) {
        results[row.index()] = function.applyAsLong(row);
      }
      return checked(type, results);
    };
  }

  public static Kernel toDouble(ToDoubleFunction<ArgumentRow> function) {
    return (arguments, type) -> {
      double[] results = new double[arguments.rowCount()];
      for (ArgumentRow row = new ArgumentRow(arguments, type); row.next(); ) {
        results[row.index()] = function.applyAsDouble(row);
      }
      return rounded(type, results);
    };
  }

  public static Kernel toBoolean(Predicate<ArgumentRow> function) {
    return toLong(row -> function.test(row) ? 1 : 0);
  }

  /** For a result that is a Java value, as {@link SqlType} prescribes it, or null. */
  public static Kernel toValue(Function<ArgumentRow, @Nullable Object> function) {
    return writing((row, results) -> results.appendValue(function.apply(row)));
  }

  /** For a function that appends its own result. */
  public static Kernel writing(BiConsumer<ArgumentRow, VectorBuilder> function) {
    return (arguments, type) -> {
      VectorBuilder results = VectorBuilder.of(type, arguments.rowCount());
      for (ArgumentRow row = new ArgumentRow(arguments, type); row.next(); ) {
        function.accept(row, results);
      }
      return results.build();
    };
  }

  /** The results as a vector. Throws {@link ArithmeticException} if the type does not hold one. */
  public static Vector checked(SqlType type, long[] results) {
    if (type != BIGINT) {
      LongRange range = LongRange.of(type);
      for (long result : results) {
        if (!range.contains(result)) {
          throw new ArithmeticException();
        }
      }
    }
    return new LongVector(type, results.length, results, null);
  }

  /** The results as a vector, at the type's precision. */
  public static Vector rounded(SqlType type, double[] results) {
    if (type == FLOAT) {
      for (int i = 0; i < results.length; i++) {
        results[i] = (float) results[i];
      }
    }
    return new DoubleVector(type, results.length, results, null);
  }

  /** The vector with NULL in the rows that pass the test. */
  public static Vector nullWhere(Vector vector, IntPredicate test) {
    int[] rows = new int[vector.length()];
    boolean any = false;
    for (int i = 0; i < rows.length; i++) {
      rows[i] = test.test(i) ? -1 : i;
      any |= rows[i] < 0;
    }
    return any ? vector.gather(rows, rows.length) : vector;
  }

  /**
   * The lists with their elements side by side. Rows may share a long list, so the copy is
   * declared.
   */
  public static ListVector compacted(Vector lists) {
    FunctionLimits.current().willProduce((double) lists.byteSize());
    return ((ListVector) lists).compacted();
  }

  public static double[] doubles(Batch arguments, int position) {
    return ((DoubleVector) arguments.column(position)).values();
  }
}
