package io.flatql.engine.expression.scalar;

import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Declares a function of the application's, which is then resolved and run like any other. */
public final class UserFunctions {
  private UserFunctions() {}

  /**
   * A strict function whose result depends on its arguments alone.
   *
   * @param body takes and gives the Java values that {@link SqlType} prescribes
   */
  public static Declaration<Implementation> declare(
      String name,
      List<SqlType> parameters,
      SqlType result,
      Function<List<Object>, @Nullable Object> body) {
    Kernel kernel = Kernels.toValue(row -> apply(name, body, row));
    return new Declaration<Implementation>(
            FunctionDefinition.Kind.SCALAR, name, "A function of the application's.")
        .add(
            Signature.of(parameters.toArray(SqlType[]::new)).returns(result),
            Implementation.costly(call -> kernel));
  }

  private static @Nullable Object apply(
      String name, Function<List<Object>, @Nullable Object> body, ArgumentRow row) {
    List<Object> arguments = new ArrayList<>(row.argumentCount());
    for (int i = 0; i < row.argumentCount(); i++) {
      arguments.add(Objects.requireNonNull(row.vector(i).get(row.index())));
    }
    // Nothing is known of its cost, so a time-out is checked every few rows.
    row.limits().willWork(1 << 12);
    Object value;
    try {
      value = body.apply(arguments);
    } catch (RuntimeException failure) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE, "The function " + name + " failed: " + failure, failure);
    }
    if (value instanceof String text) {
      row.willProduce(text.length());
    }
    return value instanceof BigDecimal decimal
        ? Decimals.fit(decimal, (DecimalType) row.resultType())
        : value;
  }
}
