package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toDouble;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_DECIMAL;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.TINYINT;

import io.flatql.engine.expression.esql.NumberForms;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Functions that drop a number's sign or some of its digits. */
final class RoundingFunctions extends FunctionGroup {
  /** Rounding any decimal to fewer places than this gives zero. */
  private static final int FEWEST_PLACES = -DecimalType.MAX_PRECISION - 1;

  private static final OrderRule MAGNITUDE =
      OrderRule.of(Monotonicity.PIECEWISE).turningAt(TurningPoints::zero);

  RoundingFunctions() {
    super("Rounding functions");
    addUnary(
        declare("abs", "The absolute value.").inEsql(NumberForms.ABS),
        strict(toLong(row -> Math.absExact(row.integer(0)))).monotone(MAGNITUDE),
        strict(toDouble(row -> Math.abs(row.real(0)))).monotone(MAGNITUDE),
        strict(toValue(row -> row.decimal(0).abs())).monotone(MAGNITUDE));
    declare("sign", "-1, 0 or 1, as the number is negative, zero or positive.")
        .inEsql(NumberForms.SIGN)
        .alias("signum")
        .add(
            Signature.of(DOUBLE).returns(TINYINT),
            strict(toLong(row -> (long) Math.signum(row.real(0)))));
    addWhole(
        declare("ceil", "Rounds up.").inEsql(NumberForms.CEIL).alias("ceiling"),
        Math::ceil,
        RoundingMode.CEILING);
    addWhole(
        declare("floor", "Rounds down.").inEsql(NumberForms.FLOOR),
        Math::floor,
        RoundingMode.FLOOR);
    addPlaces(
        declare("round", "Rounds to so many places after the point, or none; a tie goes outward.")
            .inEsql(NumberForms.ROUND),
        Decimals::roundHalfUp,
        RoundingMode.HALF_UP);
    addPlaces(
        declare("trunc", "Rounds toward zero, to so many places after the point, or none.")
            .alias("truncate"),
        value -> value < 0 ? Math.ceil(value) : Math.floor(value),
        RoundingMode.DOWN);
  }

  private static void addWhole(
      Declaration<Implementation> function, DoubleUnaryOperator rounding, RoundingMode mode) {
    for (SqlType type : FLOATING_TYPES) {
      function.add(
          Signature.of(type).returns(type),
          strict(toDouble(row -> rounding.applyAsDouble(row.real(0))))
              .monotone(OrderRule.FOLLOWS_FIRST));
    }
    function.add(
        Signature.of(ANY_DECIMAL).returns("DECIMAL", RoundingFunctions::decimalResult),
        exactly(mode));
  }

  private static void addPlaces(
      Declaration<Implementation> function, DoubleUnaryOperator rounding, RoundingMode mode) {
    for (SqlType type : INTEGER_TYPES) {
      function.add(
          Signature.of(type).returns(type), expansion((functions, call) -> argument(call, 0)));
      function.add(
          Signature.of(type, BIGINT).returns(type),
          strict(toLong(row -> round(row, mode).longValueExact()))
              .monotone(OrderRule.FOLLOWS_FIRST));
    }
    addWhole(function, rounding, mode);
    for (SqlType type : FLOATING_TYPES) {
      function.add(
          Signature.of(type, BIGINT).returns(type),
          strict(toDouble(row -> round(row.real(0), row.integer(1), rounding, mode)))
              .monotone(OrderRule.FOLLOWS_FIRST.when(RoundingFunctions::keepsWholeDigits)));
    }
    function.add(
        Signature.of(ANY_DECIMAL, Parameter.constant(Parameter.of(BIGINT)))
            .returns("DECIMAL", RoundingFunctions::decimalResult),
        exactly(mode));
  }

  private static Implementation exactly(RoundingMode mode) {
    return strict(toValue(row -> Decimals.fit(round(row, mode), (DecimalType) row.resultType())))
        .monotone(OrderRule.FOLLOWS_FIRST);
  }

  private static SqlType decimalResult(List<Expr> arguments) {
    DecimalType type = (DecimalType) arguments.get(0).type();
    long places = arguments.size() > 1 && constant(arguments, 1) instanceof Long given ? given : 0;
    int carry = places < 0 && type.precision() < DecimalType.MAX_PRECISION ? 1 : 0;
    return new DecimalType(
        type.precision() + carry, (int) Math.max(0, Math.min(places, type.scale())));
  }

  private static BigDecimal round(ArgumentRow row, RoundingMode mode) {
    BigDecimal value = row.decimal(0);
    long places = Math.max(FEWEST_PLACES, row.integer(1, 0));
    return places >= value.scale() ? value : value.setScale((int) places, mode);
  }

  private static double round(
      double value, long places, DoubleUnaryOperator rounding, RoundingMode mode) {
    double factor = Math.pow(10, Math.abs((double) places));
    double rounded =
        places < 0
            ? rounding.applyAsDouble(value / factor) * factor
            : rounding.applyAsDouble(value * factor) / factor;
    if (Double.isFinite(rounded)) {
      return rounded;
    }
    return places < 0 && mode == RoundingMode.HALF_UP ? 0 : value;
  }

  /** Rounding the largest floating numbers to tens overflows, and gives zero. */
  private static boolean keepsWholeDigits(List<Expr> arguments) {
    return arguments.get(1) instanceof Literal places
        && places.value() instanceof Long count
        && count >= 0;
  }
}
