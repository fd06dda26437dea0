package io.flatql.engine.operator.join;

import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Solves a comparison whose arithmetic mixes the two sides of a join.
 *
 * <pre>
 * abs(l.x - r.x) &lt;= 2   implies   l.x - 2 &lt;= r.x AND l.x + 2 &gt;= r.x
 * </pre>
 *
 * <p>The operands are doubles, which hold any number, time or interval and cannot overflow. Each is
 * moved outward by more than rounding could have moved it, so that no matching pair is lost.
 */
final class DifferenceBands {
  private static final double DOUBLE_ERROR = 0x1p-46;
  private static final double FLOAT_ERROR = 0x1p-18;

  /** One side's value, or a constant, times a factor. */
  private record Addend(Expr value, double factor) {}

  private final List<Symbol> left;
  private final List<Symbol> right;
  // An absolute value is at least its argument times either sign.
  private final int signOfAbs;
  private final List<Addend> leftAddends = new ArrayList<>();
  private final List<Addend> rightAddends = new ArrayList<>();
  private double relativeError = DOUBLE_ERROR;
  private double absoluteError = Float.MIN_NORMAL;

  private DifferenceBands(List<Symbol> left, List<Symbol> right, int signOfAbs) {
    this.left = left;
    this.right = right;
    this.signOfAbs = signOfAbs;
  }

  static List<Band> impliedBy(Comparison test, List<Symbol> left, List<Symbol> right) {
    List<Comparison> lesserFirst =
        switch (test.operator()) {
          case LESS, LESS_OR_EQUAL -> List.of(test);
          case GREATER, GREATER_OR_EQUAL -> List.of(test.flipped());
          case EQUAL -> List.of(test, test.flipped());
          default -> List.of();
        };
    boolean hasAbs =
        Exprs.contains(test, part -> part instanceof Call call && call.is(BuiltIn.ABS));
    List<Band> bands = new ArrayList<>();
    for (Comparison bound : lesserFirst) {
      for (int sign : hasAbs ? List.of(1, -1) : List.of(1)) {
        DifferenceBands sum = new DifferenceBands(left, right, sign);
        if (sum.add(bound.left(), 1) && sum.add(bound.right(), -1)) {
          bands.add(sum.atMostZero());
        }
      }
    }
    return bands;
  }

  /** Adds a multiple of the expression to the sum, and returns whether it could be taken apart. */
  private boolean add(Expr expr, double factor) {
    SqlType type = expr.type();
    boolean isAmount = type.isNumeric() || type == ScalarType.INTERVAL;
    if (type == ScalarType.FLOAT) {
      relativeError = FLOAT_ERROR;
    }
    if (Exprs.readsOnly(expr, left) || Exprs.readsOnly(expr, right)) {
      (Exprs.readsOnly(expr, left) ? leftAddends : rightAddends).add(new Addend(expr, factor));
      return isAmount || type.isTimestamp() || type == ScalarType.DATE;
    } else if (expr instanceof Cast cast) {
      return Fallibility.isWidening(cast) && add(cast.operand(), factor);
    }
    return isAmount && expr instanceof Call call && addCall(call, factor);
  }

  private boolean addCall(Call call, double factor) {
    List<Expr> arguments = call.arguments();
    if (arguments.isEmpty()) {
      return false;
    }
    Expr first = arguments.get(0);
    Expr last = arguments.get(arguments.size() - 1);
    return switch (call.handle().builtIn()) {
      case PLUS -> arguments.stream().allMatch(argument -> add(argument, factor));
      case MINUS -> (arguments.size() == 1 || add(first, factor)) && add(last, -factor);
      case TIMES ->
          addScaled(first, factor * number(last)) || addScaled(last, factor * number(first));
      case DIVIDE -> addScaled(first, factor / number(last));
      case ABS -> factor > 0 && add(first, signOfAbs * factor);
      case DATE_DIFF -> addBoundaries(part(first), arguments.get(1), last, factor);
      case DATE_PART ->
          part(first) == DatePart.EPOCH
              && last instanceof Call elapsed
              && elapsed.is(BuiltIn.MINUS)
              && elapsed.arguments().get(0).type().isTimestamp()
              && add(elapsed, factor / Micros.PER_SECOND);
      default -> false;
    };
  }

  private boolean addScaled(Expr expr, double factor) {
    return Double.isFinite(factor) && factor != 0 && expr.type().isNumeric() && add(expr, factor);
  }

  /** The number of boundaries between two times is within one of the units between them. */
  private boolean addBoundaries(@Nullable DatePart part, Expr start, Expr end, double factor) {
    if (part == null || !part.isUnit() || part.length().months() != 0) {
      return false;
    }
    absoluteError += Math.abs(factor);
    double perMicro = factor / micros(part.length());
    return add(end, perMicro) && add(start, -perMicro);
  }

  /**
   * The right operand rises with the right side's first value, so that one order suits all bands.
   */
  private Band atMostZero() {
    boolean rightIsGreater = rightAddends.get(0).factor() < 0;
    int sign = rightIsGreater ? 1 : -1;
    return new Band(
        rightIsGreater ? Comparison.Operator.LESS_OR_EQUAL : Comparison.Operator.GREATER_OR_EQUAL,
        operand(leftAddends, sign, !rightIsGreater),
        operand(rightAddends, -sign, rightIsGreater));
  }

  private Band.Operand operand(List<Addend> addends, int sign, boolean roundsUp) {
    return new Band.Operand(
        Items.map(addends, Addend::value), values -> sum(addends, values, sign, roundsUp));
  }

  private Vector sum(List<Addend> addends, Batch values, int sign, boolean roundsUp) {
    double[] sums = new double[values.rowCount()];
    int outward = roundsUp ? 1 : -1;
    long[] validity = null;
    for (int i = 0; i < addends.size(); i++) {
      double factor = sign * addends.get(i).factor();
      double[] numbers = numbers(values.column(i));
      for (int row = 0; row < sums.length; row++) {
        double addend = factor * numbers[row];
        sums[row] += addend + outward * (relativeError * Math.abs(addend) + absoluteError);
      }
      validity = Validity.and(validity, values.column(i).validity(), sums.length);
    }
    // NaN can pass the comparison, so its row must be tried with every other.
    Arrays.setAll(
        sums, row -> Double.isNaN(sums[row]) ? outward * Double.POSITIVE_INFINITY : sums[row]);
    return new DoubleVector(ScalarType.DOUBLE, sums.length, sums, validity);
  }

  /** Times and intervals count microseconds, and dates count days. */
  private static double[] numbers(Vector values) {
    SqlType type = values.type();
    if (type.isNumeric()) {
      return ((DoubleVector) Casts.convert(values, ScalarType.DOUBLE)).values();
    }
    double[] numbers = new double[values.length()];
    if (values instanceof LongVector times) {
      long[] units = times.values();
      Arrays.setAll(numbers, row -> type.isTimestamp() ? Micros.of(units[row], type) : units[row]);
    } else {
      Arrays.setAll(numbers, row -> micros(((WideVector) values).interval(row)));
    }
    return numbers;
  }

  private static double micros(IntervalValue length) {
    double days = (double) length.months() * IntervalValue.DAYS_PER_MONTH + length.days();
    return days * IntervalValue.MICROS_PER_DAY + length.micros();
  }

  /** The value of a numeric literal, or NaN for anything else. */
  private static double number(Expr expr) {
    return expr instanceof Literal literal && literal.value() instanceof Number number
        ? number.doubleValue()
        : Double.NaN;
  }

  private static @Nullable DatePart part(Expr name) {
    return name instanceof Literal literal && literal.value() instanceof String text
        ? DatePart.find(text)
        : null;
  }
}
