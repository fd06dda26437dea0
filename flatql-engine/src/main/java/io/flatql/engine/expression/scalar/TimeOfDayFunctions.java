package io.flatql.engine.expression.scalar;

import static io.flatql.engine.data.time.Micros.PER_MINUTE;
import static io.flatql.engine.data.time.Micros.PER_SECOND;
import static io.flatql.engine.data.time.Micros.timeOfDay;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.TIME;

import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.Intervals;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;

/** What the functions of other groups do with a TIME. */
final class TimeOfDayFunctions {
  /** A time of day goes round the clock, so an interval's days and months change nothing. */
  static final Implementation LATER = moved(1);

  static final Implementation EARLIER = moved(-1);

  static final Implementation ON_DATE =
      strict(toLong(row -> Math.addExact(row.micros(0), row.integer(1))));

  static final Implementation FROM_PARTS = strict(toLong(TimeOfDayFunctions::fromParts));

  /** A function of a part and of times of day is that function of the same times on 1970-01-01. */
  static final Implementation ON_FIRST_DAY = expansion(TimeOfDayFunctions::onFirstDay);

  private TimeOfDayFunctions() {}

  static boolean has(DatePart part) {
    return part == DatePart.EPOCH || (part.isUnit() && part.compareTo(DatePart.HOUR) >= 0);
  }

  private static Implementation moved(int direction) {
    return strict(
        toLong(row -> timeOfDay(row.integer(0) + direction * timeOfDay(row.interval(1).micros()))));
  }

  private static long fromParts(ArgumentRow row) {
    LocalTime minute =
        LocalTime.of(Math.toIntExact(row.integer(0)), Math.toIntExact(row.integer(1)));
    long seconds = Intervals.round(row.real(2) * PER_SECOND);
    long time = minute.toSecondOfDay() * PER_SECOND + seconds;
    if (seconds < 0 || seconds > PER_MINUTE || time != timeOfDay(time)) {
      throw FunctionGroup.invalid("The minute " + minute + " has no second " + row.real(2));
    }
    return time;
  }

  private static Expr onFirstDay(Functions functions, Call call) {
    if (FunctionGroup.constant(call.arguments(), 0) instanceof String part
        && !has(DatePart.named(part))) {
      throw FunctionGroup.invalid("A TIME has no " + part);
    }
    Expr firstDay = new Literal(LocalDate.EPOCH, DATE);
    return functions.scalar(
        call.handle().name(),
        Items.map(
            call.arguments(),
            argument ->
                argument.type() == TIME
                    ? functions.scalar(BuiltIn.PLUS, List.of(firstDay, argument))
                    : argument));
  }
}
