package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toDouble;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_DECIMAL;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.planner.function.Monotonicity.DECREASING;
import static io.flatql.planner.function.Monotonicity.INCREASING;
import static io.flatql.planner.function.Monotonicity.NONE;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.TIME;
import static io.flatql.planner.type.ScalarType.WALL_CLOCK;

import io.flatql.engine.data.time.Intervals;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.esql.NumberForms;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.signature.TypeFamily;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** Arithmetic on numbers, dates, timestamps and intervals. */
final class ArithmeticOperators extends FunctionGroup {
  private static final OrderRule SUM = OrderRule.of(INCREASING, INCREASING);
  private static final OrderRule DIFFERENCE = OrderRule.of(INCREASING, DECREASING);

  private static final OrderRule NEGATION = OrderRule.of(DECREASING);
  private static final OrderRule SHIFT =
      ((OrderRule) ArithmeticOperators::orderOfShift).turningAt(TurningPoints::midnights);

  ArithmeticOperators() {
    super("Arithmetic operators");
    declarePlus();
    declareMinus();
    declareTimes();
    declareDivisions();
    declare("^", "Raises to a power.")
        .inEsql(EsqlForm.named("POW"))
        .alias("pow", "power", "**")
        .add(
            Signature.of(DOUBLE, DOUBLE).returns(DOUBLE),
            strict(toDouble(row -> power(row.real(0), row.real(1)))));
  }

  private void declarePlus() {
    Declaration<Implementation> plus =
        declare("+", "Adds. A number added to a date counts days.")
            .inEsql(NumberForms.PLUS)
            .alias("add", "plus");
    addNumbers(plus, Arithmetic.ADD, SUM);
    Implementation swapped =
        expansion(
            (functions, call) ->
                functions.scalar(BuiltIn.PLUS, List.of(argument(call, 1), argument(call, 0))));
    plus.add(Signature.of(DATE, BIGINT).returns(DATE), strict(Arithmetic.ADD).monotone(SUM))
        .add(Signature.of(BIGINT, DATE).returns(DATE), swapped)
        .add(Signature.of(DATE, TIME).returns(WALL_CLOCK), TimeOfDayFunctions.ON_DATE)
        .add(Signature.of(TIME, DATE).returns(WALL_CLOCK), swapped)
        .add(Signature.of(TIME, INTERVAL).returns(TIME), TimeOfDayFunctions.LATER)
        .add(Signature.of(INTERVAL, TIME).returns(TIME), swapped)
        .add(
            Signature.of(ANY_TIMESTAMP).and(INTERVAL).returnsTypeOf(0),
            strict(toLong(row -> shift(row, row.interval(1)))).monotone(SHIFT))
        .add(Signature.of(INTERVAL).and(ANY_TIMESTAMP).returnsTypeOf(1), swapped)
        .add(
            Signature.of(INTERVAL, INTERVAL).returns(INTERVAL),
            strict(toValue(row -> Intervals.add(row.interval(0), row.interval(1)))));
    Implementation same = expansion((functions, call) -> argument(call, 0));
    addUnary(plus, same, same, same);
  }

  private void declareMinus() {
    Declaration<Implementation> minus =
        declare("-", "Subtracts or negates. Two dates differ by a number of days.")
            .inEsql(NumberForms.MINUS)
            .alias("subtract", "minus");
    addNumbers(minus, Arithmetic.SUBTRACT, DIFFERENCE);
    minus
        .add(
            Signature.of(DATE, DATE).returns(BIGINT),
            strict(Arithmetic.SUBTRACT).monotone(DIFFERENCE))
        .add(
            Signature.of(DATE, BIGINT).returns(DATE),
            strict(Arithmetic.SUBTRACT).monotone(DIFFERENCE))
        .add(
            Signature.of(ANY_TIMESTAMP).and(INTERVAL).returnsTypeOf(0),
            strict(toLong(row -> shift(row, Intervals.negate(row.interval(1))))).monotone(SHIFT))
        .add(
            Signature.of(ANY_TIMESTAMP, ANY_TIMESTAMP).returns(INTERVAL),
            strict(
                    toValue(
                        row -> Intervals.elapsed(Math.subtractExact(row.micros(0), row.micros(1)))))
                .monotone(DIFFERENCE))
        .add(
            Signature.of(INTERVAL, INTERVAL).returns(INTERVAL),
            strict(
                toValue(row -> Intervals.add(row.interval(0), Intervals.negate(row.interval(1))))));
    addUnary(
        minus,
        strict(toLong(row -> Math.negateExact(row.integer(0)))).monotone(NEGATION),
        strict(toDouble(row -> -row.real(0))).monotone(NEGATION),
        strict(toValue(row -> row.decimal(0).negate())).monotone(NEGATION));
    minus.add(Signature.of(TIME, INTERVAL).returns(TIME), TimeOfDayFunctions.EARLIER);
    minus.add(
        Signature.of(INTERVAL).returns(INTERVAL),
        strict(toValue(row -> Intervals.negate(row.interval(0)))));
  }

  private void declareTimes() {
    Declaration<Implementation> times =
        declare("*", "Multiplies.").inEsql(NumberForms.TIMES).alias("multiply");
    addNumbers(times, Arithmetic.MULTIPLY, OrderRule::ofProduct);
    times
        .add(
            Signature.of(INTERVAL, BIGINT).returns(INTERVAL),
            strict(toValue(row -> Intervals.multiply(row.interval(0), row.integer(1)))))
        .add(
            Signature.of(BIGINT, INTERVAL).returns(INTERVAL),
            strict(toValue(row -> Intervals.multiply(row.interval(1), row.integer(0)))))
        .add(
            Signature.of(INTERVAL, DOUBLE).returns(INTERVAL),
            strict(toValue(row -> Intervals.scale(row.interval(0), row.real(1)))))
        .add(
            Signature.of(DOUBLE, INTERVAL).returns(INTERVAL),
            strict(toValue(row -> Intervals.scale(row.interval(1), row.real(0)))));
  }

  private void declareDivisions() {
    Declaration<Implementation> divide =
        declare("/", "Divides in floating point, so that dividing by zero gives infinity or NaN.")
            .inEsql(NumberForms.DIVIDE);
    addBinary(divide, FLOATING_TYPES, strict(Arithmetic.DIVIDE).monotone(OrderRule::ofQuotient));
    divide.add(
        Signature.of(INTERVAL, DOUBLE).returns(INTERVAL),
        strict(
            toValue(
                row ->
                    row.real(1) == 0 ? null : Intervals.scale(row.interval(0), 1 / row.real(1)))));

    Declaration<Implementation> quotient =
        declare("//", "Divides, and for integers drops the fraction. Dividing by zero gives NULL.")
            .inEsql(NumberForms.QUOTIENT)
            .alias("divide", "div", "intdiv");
    addBinary(quotient, INTEGER_TYPES, strict(Arithmetic.DIVIDE).monotone(OrderRule::ofQuotient));
    quotient.add(
        Signature.of(TypeFamily.HUGE_INTEGER, TypeFamily.HUGE_INTEGER).returnsTypeOf(0),
        strict(Arithmetic.DIVIDE).monotone(OrderRule::ofQuotient));
    addBinary(
        quotient,
        FLOATING_TYPES,
        strict(ArithmeticOperators::divideUnlessByZero).monotone(OrderRule::ofQuotient));

    addNumbers(
        declare("%", "The remainder, with the sign of the dividend.")
            .inEsql(NumberForms.REMAINDER)
            .alias("mod", "modulo"),
        Arithmetic.REMAINDER,
        OrderRule.NONE);
  }

  private static void addNumbers(
      Declaration<Implementation> operator, Arithmetic arithmetic, OrderRule order) {
    Implementation implementation = strict(arithmetic).monotone(order);
    addBinary(operator, INTEGER_TYPES, implementation);
    addBinary(operator, FLOATING_TYPES, implementation);
    operator.add(
        Signature.of(ANY_DECIMAL, ANY_DECIMAL).returns("DECIMAL", arithmetic::decimalResult),
        implementation);
  }

  private static Vector divideUnlessByZero(Batch arguments, SqlType type) {
    double[] divisors = Kernels.doubles(arguments, 1);
    return Kernels.nullWhere(Arithmetic.DIVIDE.apply(arguments, type), row -> divisors[row] == 0);
  }

  private static long shift(ArgumentRow row, IntervalValue by) {
    return Micros.move(row.integer(0), row.type(0), Micros.plus(row.micros(0), by));
  }

  /** As in C, a power of 1 is 1 whatever the exponent, and so is an infinite power of -1. */
  private static double power(double base, double exponent) {
    return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
  }

  private static Monotonicity orderOfShift(List<Expr> arguments, int position) {
    if (position == 0
        && arguments.get(1) instanceof Literal by
        && by.value() instanceof IntervalValue length) {
      return length.months() == 0 ? INCREASING : Monotonicity.PIECEWISE;
    }
    return NONE;
  }
}
