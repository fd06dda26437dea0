package io.flatql.engine.expression.esql;

import static io.flatql.engine.expression.esql.EsqlValues.require;
import static io.flatql.planner.esql.EsqlExpr.constant;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.INTERVAL;

import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.TimeFormat;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ES|QL forms of the functions of time, which are mostly arithmetic on milliseconds. */
public final class TimeForms {
  public static final EsqlForm DATE_PART = TimeForms::datePart;
  public static final EsqlForm DATE_TRUNC = TimeForms::dateTrunc;
  public static final EsqlForm DATE_DIFF = TimeForms::dateDiff;
  public static final EsqlForm DATE_SUB = TimeForms::dateSub;
  public static final EsqlForm TIME_BUCKET = TimeForms::timeBucket;
  public static final EsqlForm STRFTIME = TimeForms::strftime;
  public static final EsqlForm DAYNAME =
      (call, x) ->
          name(
              DayOfWeek.values(),
              since(time(call, 0, x), TimeForms.WEEK, TimeForms.ORIGIN)
                  .dividedBy(constant(TimeForms.DAY)));
  public static final EsqlForm MONTHNAME =
      (call, x) ->
          name(Month.values(), extract("month_of_year", time(call, 0, x)).minus(constant(1)));
  public static final EsqlForm EPOCH_MS = (call, arguments) -> time(call, 0, arguments);

  private static final long SECOND = 1_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  static final long WEEK = 7 * DAY;

  /** The Monday from which weeks and buckets are counted. */
  private static final long ORIGIN = LocalDate.of(2000, 1, 3).toEpochDay() * DAY;

  /** More milliseconds than any timestamp lies before 1970. */
  private static final long LEAD = 1L << 60;

  /** Java gives the years outside these a sign, or pads them differently. */
  private static final Instant FIRST_PLAIN_YEAR = Instant.parse("0000-01-01T00:00:00Z");

  private static final Instant END_OF_PLAIN_YEARS = Instant.parse("9999-12-31T23:59:59.999Z");

  private TimeForms() {}

  static boolean isInMilliseconds(SqlType type) {
    return type == ScalarType.TIMESTAMP || type == ScalarType.WALL_CLOCK;
  }

  /** Rounds down. ES|QL's division rounds toward zero, so the time is made positive for it. */
  static EsqlExpr unitsSinceEpoch(EsqlExpr time, long unit) {
    return time.plus(constant(LEAD / unit * unit))
        .dividedBy(constant(unit))
        .minus(constant(LEAD / unit));
  }

  /** A time plus or minus an interval, or the difference of two times or dates. */
  static EsqlExpr arithmetic(String operator, Call call, IntFunction<EsqlExpr> arguments) {
    SqlType left = call.arguments().get(0).type();
    SqlType right = call.arguments().get(1).type();
    require(
        (isInMilliseconds(left) && (isInMilliseconds(right) || right == INTERVAL))
            || (left == DATE && right == DATE),
        call);
    return arguments.apply(0).infix(operator, arguments.apply(1));
  }

  private static EsqlExpr datePart(Call call, IntFunction<EsqlExpr> arguments) {
    DatePart part = part(call);
    if (part == DatePart.EPOCH && call.arguments().get(1).type() == INTERVAL) {
      // The engine adds the seconds of the whole days to those of the rest.
      require(call.arguments().get(1) instanceof Call, call);
      EsqlExpr length = arguments.apply(1);
      return seconds(length.dividedBy(constant(DAY)).times(constant(DAY)))
          .plus(seconds(length.modulo(constant(DAY))));
    }
    EsqlExpr time = time(call, 1, arguments);
    return switch (part) {
      case YEAR -> extract("year", time);
      case QUARTER -> extract("month_of_year", time).plus(constant(2)).dividedBy(constant(3));
      case MONTH -> extract("month_of_year", time);
      case DAY -> extract("day_of_month", time);
      case DOY -> extract("day_of_year", time);
      case ISODOW -> since(time, WEEK, ORIGIN).dividedBy(constant(DAY)).plus(constant(1));
      case DOW -> since(time, WEEK, ORIGIN - DAY).dividedBy(constant(DAY));
      case HOUR -> since(time, DAY, 0).dividedBy(constant(HOUR));
      case MINUTE -> since(time, HOUR, 0).dividedBy(constant(MINUTE));
      case SECOND -> since(time, MINUTE, 0).dividedBy(constant(SECOND));
      case MILLISECOND -> since(time, MINUTE, 0);
      case EPOCH -> seconds(time);
      default -> throw UntranslatableException.of(call);
    };
  }

  private static EsqlExpr dateTrunc(Call call, IntFunction<EsqlExpr> arguments) {
    EsqlExpr time = time(call, 1, arguments);
    return switch (part(call)) {
      case YEAR -> startOf("1 year", time);
      case QUARTER -> startOf("3 months", time);
      case MONTH -> startOf("1 month", time);
      default -> bucket(time, unit(call), ORIGIN);
    };
  }

  private static EsqlExpr dateDiff(Call call, IntFunction<EsqlExpr> arguments) {
    IntFunction<EsqlExpr> count = i -> count(call, time(call, i, arguments));
    return count.apply(2).minus(count.apply(1));
  }

  /** The number of the unit that holds a time. */
  private static EsqlExpr count(Call call, EsqlExpr time) {
    return switch (part(call)) {
      case YEAR -> extract("year", time);
      case MONTH -> extract("proleptic_month", time);
      case MILLISECOND -> time;
      case WEEK -> throw UntranslatableException.of(call);
      default -> unitsSinceEpoch(time, unit(call));
    };
  }

  private static EsqlExpr dateSub(Call call, IntFunction<EsqlExpr> arguments) {
    return time(call, 2, arguments).minus(time(call, 1, arguments)).dividedBy(constant(unit(call)));
  }

  private static EsqlExpr timeBucket(Call call, IntFunction<EsqlExpr> arguments) {
    long width = milliseconds(EsqlValues.argument(call, 0, IntervalValue.class));
    require(call.arguments().size() == 2 && width > 0, call);
    return bucket(time(call, 1, arguments), width, ORIGIN);
  }

  private static EsqlExpr strftime(Call call, IntFunction<EsqlExpr> arguments) {
    int timeAt = call.arguments().get(0).type() == ScalarType.VARCHAR ? 1 : 0;
    String pattern =
        TimeFormat.javaPattern(EsqlValues.argument(call, 1 - timeAt, String.class))
            .filter(text -> !text.isEmpty())
            .orElseThrow(() -> UntranslatableException.of(call));
    EsqlExpr time = notBefore(time(call, timeAt, arguments), FIRST_PLAIN_YEAR);
    EsqlExpr checked = detour(time, Long.MAX_VALUE - END_OF_PLAIN_YEARS.toEpochMilli());
    return EsqlExpr.call("DATE_FORMAT", constant(pattern), checked.then("TO_DATETIME"));
  }

  /** The name at a position from 0. DATE_FORMAT would warn that its names depend on the JDK. */
  private static EsqlExpr name(Enum<?>[] names, EsqlExpr position) {
    int width = "Wednesday".length();
    String all =
        Stream.of(names)
            .map(name -> TimeFormat.nameOf(name) + " ".repeat(width - name.name().length()))
            .collect(Collectors.joining());
    EsqlExpr start = position.times(constant(width)).plus(constant(1)).then("TO_INTEGER");
    return EsqlExpr.call("SUBSTRING", constant(all), start, constant(width)).then("TRIM");
  }

  /** The same time, by a detour that overflows if it is earlier than the start. */
  static EsqlExpr notBefore(EsqlExpr time, Instant start) {
    EsqlExpr origin = constant(start.toEpochMilli());
    return detour(time.minus(origin), Long.MIN_VALUE).plus(origin);
  }

  private static EsqlExpr detour(EsqlExpr value, long distance) {
    return value.plus(constant(distance)).then("TO_LONG").minus(constant(distance));
  }

  private static EsqlExpr time(Call call, int position, IntFunction<EsqlExpr> arguments) {
    require(isInMilliseconds(call.arguments().get(position).type()), call);
    return arguments.apply(position);
  }

  private static DatePart part(Call call) {
    return DatePart.named(EsqlValues.argument(call, 0, String.class));
  }

  /** The length of the call's part, which must be fixed. */
  private static long unit(Call call) {
    DatePart part = part(call);
    require(part.isUnit() && part.length().months() == 0 && part != DatePart.MICROSECOND, call);
    return milliseconds(part.length());
  }

  private static long milliseconds(IntervalValue length) {
    return EsqlValues.toLong(new Literal(length, INTERVAL));
  }

  /** The time since the start of its period. One of the periods starts at the origin. */
  private static EsqlExpr since(EsqlExpr time, long period, long origin) {
    return time.plus(constant(LEAD / period * period - origin)).modulo(constant(period));
  }

  static EsqlExpr bucket(EsqlExpr time, long width, long origin) {
    EsqlExpr lead = constant(LEAD / width * width - origin);
    return time.plus(lead).dividedBy(constant(width)).times(constant(width)).minus(lead);
  }

  /** The engine divides microseconds, which can round differently. */
  private static EsqlExpr seconds(EsqlExpr milliseconds) {
    return milliseconds.times(constant(1_000L)).then("TO_DOUBLE").dividedBy(constant(1e6));
  }

  static EsqlExpr extract(String field, EsqlExpr time) {
    return EsqlExpr.call("DATE_EXTRACT", constant(field), time.then("TO_DATETIME"));
  }

  private static EsqlExpr startOf(String period, EsqlExpr time) {
    return EsqlExpr.call("DATE_TRUNC", new EsqlExpr.Token(period), time.then("TO_DATETIME"))
        .then("TO_LONG");
  }
}
