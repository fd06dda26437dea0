package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Derives a histogram's interval and offset from an expression such as {@code floor(x / 100)}.
 * Rounding, and the sign of an integer division, can make that wrong, so each bucket of the
 * histogram is checked afterwards. The expression is monotone, which makes the check a proof.
 *
 * @param operand a column, or a time as a number
 * @param start where one step starts
 * @param includesEnd whether a step holds its upper end in place of its lower
 */
record HistogramSteps(Expr operand, double width, double start, boolean includesEnd) {
  /** {@code factor * operand + shift}. */
  private record Line(Expr operand, double factor, double shift) {
    Line times(double number) {
      return new Line(operand, factor * number, shift * number);
    }

    Line dividedBy(double number) {
      return new Line(operand, factor / number, shift / number);
    }

    Line plus(double number) {
      return new Line(operand, factor, shift + number);
    }

    /** The steps of its floor, or of its ceiling. */
    Optional<HistogramSteps> steps(boolean roundsUp) {
      double width = Math.abs(1 / factor);
      double start = -shift / factor;
      return Double.isFinite(width) && width > 0 && Double.isFinite(start)
          ? Optional.of(
              new HistogramSteps(operand, tidy(width), tidy(start), roundsUp == (factor > 0)))
          : Optional.empty();
    }

    /** Undoes the rounding of {@code 1 / (1 / width)}. */
    private static double tidy(double number) {
      return BigDecimal.valueOf(number).round(new MathContext(14)).doubleValue();
    }
  }

  static Optional<HistogramSteps> of(Expr step) {
    if (step instanceof Cast cast
        && cast.type().isInteger()
        && !cast.operand().type().isInteger()) {
      return line(cast.operand()).flatMap(line -> line.plus(0.5).steps(false));
    }
    if (!(step instanceof Call call) || call.arguments().isEmpty()) {
      return Optional.empty();
    }
    Optional<Line> first = line(call.arguments().get(0));
    OptionalDouble second =
        call.arguments().size() == 1 ? OptionalDouble.of(0) : number(call.arguments().get(1));
    if (call.is(BuiltIn.MINUS) && second.isEmpty()) {
      return withoutRemainder(call);
    }
    if (second.isEmpty()) {
      return Optional.empty();
    }
    double places = Math.pow(10, second.getAsDouble());
    return first.flatMap(
        line ->
            switch (call.handle().builtIn()) {
              case FLOOR, TRUNC -> line.times(places).steps(false);
              case CEIL -> line.steps(true);
              case ROUND -> line.times(places).plus(0.5).steps(false);
              case INTEGER_DIVIDE ->
                  call.type().isInteger()
                      ? line.dividedBy(second.getAsDouble()).steps(false)
                      : Optional.empty();
              default -> Optional.empty();
            });
  }

  /** The time that an operand counts the seconds or milliseconds of. */
  static Expr timeOf(Call epoch) {
    return epoch.arguments().get(epoch.arguments().size() - 1);
  }

  /** The options of a histogram. */
  ObjectNode interval(boolean isOfIntegers) {
    double shifted = includesEnd ? start + (isOfIntegers ? 0.5 : width / 1e9) : start;
    double offset = shifted - Math.floor(shifted / width) * width;
    ObjectNode interval = Dsl.object().put("interval", width);
    return offset == 0 ? interval : interval.put("offset", offset);
  }

  /** The steps of {@code x - x % width}. */
  private static Optional<HistogramSteps> withoutRemainder(Call difference) {
    Expr value = difference.arguments().get(0);
    if (difference.type().isInteger()
        && difference.arguments().get(1) instanceof Call remainder
        && remainder.is(BuiltIn.MODULO)
        && remainder.arguments().get(0).equals(value)) {
      OptionalDouble width = number(remainder.arguments().get(1));
      return line(value)
          .filter(line -> width.isPresent())
          .flatMap(line -> line.dividedBy(Math.abs(width.getAsDouble())).steps(false));
    }
    return Optional.empty();
  }

  private static Optional<Line> line(Expr value) {
    if (!value.type().isNumeric()) {
      return Optional.empty();
    }
    if (value instanceof Symbol || (value instanceof Call call && isEpoch(call))) {
      return Optional.of(new Line(value, 1, 0));
    }
    if (value instanceof Cast cast && cast.onFailure() == Cast.OnFailure.ERROR) {
      boolean rounds = cast.type().isInteger() && !cast.operand().type().isInteger();
      return rounds ? Optional.empty() : line(cast.operand());
    }
    if (!(value instanceof Call call) || call.arguments().size() != 2) {
      return Optional.empty();
    }
    boolean startsWithNumber = number(call.arguments().get(0)).isPresent();
    OptionalDouble constant = number(call.arguments().get(startsWithNumber ? 0 : 1));
    double number = constant.orElse(Double.NaN);
    return line(call.arguments().get(startsWithNumber ? 1 : 0))
        .filter(line -> constant.isPresent())
        .map(
            line ->
                switch (call.handle().builtIn()) {
                  case PLUS -> line.plus(number);
                  case MINUS -> startsWithNumber ? line.times(-1).plus(number) : line.plus(-number);
                  case TIMES -> line.times(number);
                  case DIVIDE -> startsWithNumber ? null : line.dividedBy(number);
                  default -> null;
                });
  }

  private static boolean isEpoch(Call call) {
    boolean isSeconds =
        call.is(BuiltIn.DATE_PART) && call.arguments().get(0).equals(Literal.of("epoch"));
    return (isSeconds || call.is(BuiltIn.EPOCH_MS)) && timeOf(call).type().isTimestamp();
  }

  private static OptionalDouble number(Expr value) {
    return value instanceof Literal literal && literal.value() instanceof Number number
        ? OptionalDouble.of(number.doubleValue())
        : OptionalDouble.empty();
  }
}
