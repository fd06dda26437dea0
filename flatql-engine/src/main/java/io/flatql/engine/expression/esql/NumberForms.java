package io.flatql.engine.expression.esql;

import static io.flatql.engine.expression.esql.EsqlValues.require;
import static io.flatql.planner.esql.EsqlExpr.constant;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.FLOAT;
import static io.flatql.planner.type.ScalarType.INTEGER;

import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.util.function.IntFunction;

/**
 * The ES|QL forms of arithmetic. ES|QL warns of an overflow, and of any floating result that is not
 * finite.
 */
public final class NumberForms {
  public static final EsqlForm PLUS = operator("+");
  public static final EsqlForm MINUS = NumberForms::minus;
  public static final EsqlForm TIMES = operator("*");
  public static final EsqlForm DIVIDE = operator("/");
  public static final EsqlForm QUOTIENT = division("/");
  public static final EsqlForm REMAINDER = division("%");
  public static final EsqlForm ABS = NumberForms::abs;
  public static final EsqlForm SIGN = (call, x) -> x.apply(0).then("SIGNUM").then("TO_INTEGER");
  public static final EsqlForm FLOOR = whole("FLOOR");
  public static final EsqlForm CEIL = whole("CEIL");
  public static final EsqlForm ROUND = NumberForms::round;
  public static final EsqlForm GREATEST = extreme("GREATEST");
  public static final EsqlForm LEAST = extreme("LEAST");

  /** Splits a double into its leading 24 bits and the rest. */
  private static final double SPLITTER = 0x1p29 + 1;

  private static final int MOST_PLACES = 15;

  private NumberForms() {}

  /**
   * The nearest float, by Veltkamp's splitting. The value is scaled up first, so that it overflows
   * where a float would, and then down, so that it underflows where a float would.
   */
  static EsqlExpr roundedToFloat(EsqlExpr value) {
    EsqlExpr large = scaled(value, SPLITTER * 0x1p867);
    EsqlExpr leading = large.minus(large.minus(scaled(value, 0x1p867)));
    return scaled(scaled(scaled(leading, 0x1p-896), 0x1p-896), 0x1p925);
  }

  private static EsqlExpr scaled(EsqlExpr value, double factor) {
    return EsqlValues.as(DOUBLE, value.times(constant(factor)));
  }

  /** A decimal with so many more places. */
  static EsqlExpr shifted(EsqlExpr value, int places) {
    require(places <= DecimalType.MAX_LONG_PRECISION, "a decimal with so many places");
    return places == 0 ? value : value.times(constant(Decimals.powerOfTen(places)));
  }

  /** The same value, by a detour that overflows if it has more digits than the type. */
  static EsqlExpr withinPrecision(EsqlExpr value, DecimalType type) {
    if (!type.fitsLong()) {
      return value;
    }
    EsqlExpr headroom = constant(Long.MAX_VALUE / Decimals.powerOfTen(type.precision()) + 1);
    return value.times(headroom).dividedBy(headroom);
  }

  private static EsqlForm operator(String operator) {
    return (call, arguments) -> {
      if (!call.type().isNumeric() || !call.arguments().get(0).type().isNumeric()) {
        return TimeForms.arithmetic(operator, call, arguments);
      }
      IntFunction<EsqlExpr> operands = operator.equals("*") ? arguments : aligned(call, arguments);
      return result(call, operands.apply(0).infix(operator, operands.apply(1)));
    };
  }

  private static EsqlExpr minus(Call call, IntFunction<EsqlExpr> arguments) {
    if (call.arguments().size() == 2) {
      return operator("-").translate(call, arguments);
    }
    requireComputable(call);
    return EsqlValues.as(call.type(), arguments.apply(0).times(constant(-1)));
  }

  /** A zero divisor is made NULL, since ES|QL would warn of it. */
  private static EsqlForm division(String operator) {
    return (call, arguments) -> {
      IntFunction<EsqlExpr> operands = aligned(call, arguments);
      EsqlExpr dividend = operands.apply(0);
      EsqlExpr divisor = operands.apply(1);
      boolean isFloating = call.type().isFloating();
      boolean isPositive =
          call.arguments().get(1) instanceof Literal literal
              && literal.value() instanceof Number number
              && number.doubleValue() > 0;
      if (isPositive || (isFloating && operator.equals("%"))) {
        return result(call, dividend.infix(operator, divisor));
      }
      // ES|QL divides the least integer by -1 without a warning.
      EsqlExpr checked = isFloating ? dividend : dividend.minus(constant(1)).plus(constant(1));
      EsqlExpr nonZero = divisor.onlyIf(divisor.compare("!=", constant(0)));
      return result(call, checked.infix(operator, nonZero));
    };
  }

  /** The operands, with decimals at the scale of the result. */
  private static IntFunction<EsqlExpr> aligned(Call call, IntFunction<EsqlExpr> arguments) {
    return i ->
        shifted(
            arguments.apply(i),
            Decimals.scale(call.type()) - Decimals.scale(call.arguments().get(i).type()));
  }

  /** The conversion keeps ES|QL from reordering a chain of sums or products in an aggregate. */
  private static EsqlExpr result(Call call, EsqlExpr operation) {
    requireComputable(call);
    EsqlExpr value = EsqlValues.as(call.type(), operation);
    if (call.type() instanceof DecimalType decimal
        && decimal.precision() == DecimalType.MAX_LONG_PRECISION) {
      return withinPrecision(value, decimal);
    }
    return call.type() == FLOAT ? roundedToFloat(value) : value;
  }

  /** ES|QL would not notice an overflow of the narrow integers. */
  private static void requireComputable(Call call) {
    SqlType type = call.type();
    require(type == INTEGER || type == BIGINT || (type.isNumeric() && !type.isInteger()), call);
  }

  /** ABS of the least integer would fail the request, so the subtraction warns of it first. */
  private static EsqlExpr abs(Call call, IntFunction<EsqlExpr> arguments) {
    requireComputable(call);
    EsqlExpr value = arguments.apply(0);
    return (call.type().isFloating() ? value : value.minus(constant(1)).plus(constant(1)))
        .then("ABS");
  }

  private static EsqlForm whole(String function) {
    return (call, arguments) -> {
      SqlType type = call.arguments().get(0).type();
      require(type.isFloating() || Decimals.scale(type) == 0, call);
      return type.isFloating() ? arguments.apply(0).then(function) : arguments.apply(0);
    };
  }

  private static EsqlExpr round(Call call, IntFunction<EsqlExpr> arguments) {
    long places = call.arguments().size() == 1 ? 0 : EsqlValues.argument(call, 1, Long.class);
    require(call.type() == DOUBLE && places >= 0 && places <= MOST_PLACES, call);
    double factor = Math.pow(10, (double) places);
    return roundedProduct(arguments.apply(0), factor).dividedBy(constant(factor));
  }

  /** For x from 0 up, floor(x + 1/2) is floor(2x) - floor(x), which has no rounding error. */
  static EsqlExpr roundedProduct(EsqlExpr value, double factor) {
    EsqlExpr size = value.then("ABS").times(constant(factor));
    EsqlExpr rounded = size.times(constant(2.0)).then("FLOOR").minus(size.then("FLOOR"));
    return rounded.times(value.then("SIGNUM"));
  }

  /** ES|QL's function is NULL if any argument is, so each NULL gives way to the other argument. */
  private static EsqlForm extreme(String function) {
    return (call, arguments) -> {
      require(
          call.arguments().size() == 2 && (call.type().isNumeric() || call.type().isTimestamp()),
          call);
      EsqlExpr first = arguments.apply(0);
      EsqlExpr second = arguments.apply(1);
      return EsqlExpr.call("COALESCE", EsqlExpr.call(function, first, second), first, second);
    };
  }
}
