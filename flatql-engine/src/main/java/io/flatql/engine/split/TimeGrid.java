package io.flatql.engine.split;

import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.IntervalText;
import io.flatql.engine.data.time.Intervals;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Intervals of one width, in UTC, that start where {@code time_bucket} starts them. */
public record TimeGrid(IntervalValue width) {
  /** The units whose starts are those of {@code time_bucket} with the same width. */
  private static final Set<DatePart> ALIGNED = EnumSet.range(DatePart.YEAR, DatePart.MICROSECOND);

  public TimeGrid {
    boolean isMonths = width.months() > 0 && width.days() == 0 && width.micros() == 0;
    if (!isMonths && (width.months() != 0 || Intervals.toMicros(width) <= 0)) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "The interval of a split must be above zero, and either whole months or a fixed length,"
              + " not "
              + IntervalText.format(width));
    }
  }

  /** The start of the interval that holds a time. */
  Expr startOf(Expr time, Functions functions) {
    return functions.scalar(
        BuiltIn.TIME_BUCKET, List.of(new Literal(width, ScalarType.INTERVAL), time));
  }

  /** The start of the next interval. */
  Instant after(Instant start) {
    return start
        .atOffset(ZoneOffset.UTC)
        .plusMonths(width.months())
        .plusDays(width.days())
        .plus(width.micros(), ChronoUnit.MICROS)
        .toInstant();
  }

  /** Whether the value is one of the times, or a truncation of it that stays in its interval. */
  boolean keepsInterval(Expr value, Set<Symbol> times) {
    if (value instanceof Cast cast) {
      boolean stays =
          cast.type() == ScalarType.DATE
              ? isMultipleOf(DatePart.DAY.length())
              : cast.type().isTimestamp() && cast.operand().type() == ScalarType.DATE;
      return stays && keepsInterval(cast.operand(), times);
    }
    if (value instanceof Call call
        && call.arguments().size() == 2
        && call.arguments().get(0) instanceof Literal unit) {
      return truncatesWithin(call, unit) && keepsInterval(call.arguments().get(1), times);
    }
    return value instanceof Symbol symbol && times.contains(symbol);
  }

  @Override
  public String toString() {
    return IntervalText.format(width);
  }

  private boolean truncatesWithin(Call call, Literal unit) {
    if (call.is(BuiltIn.DATE_TRUNC) && unit.value() instanceof String name) {
      DatePart part = DatePart.named(name);
      return ALIGNED.contains(part) && isMultipleOf(part.length());
    }
    return call.is(BuiltIn.TIME_BUCKET)
        && unit.value() instanceof IntervalValue bucket
        && isMultipleOf(bucket);
  }

  private boolean isMultipleOf(IntervalValue unit) {
    if (unit.months() > 0) {
      return width.months() > 0 && width.months() % unit.months() == 0;
    }
    // Months differ in length, but each starts with a day.
    long length = width.months() > 0 ? IntervalValue.MICROS_PER_DAY : Intervals.toMicros(width);
    return Intervals.toMicros(unit) > 0 && length % Intervals.toMicros(unit) == 0;
  }
}
