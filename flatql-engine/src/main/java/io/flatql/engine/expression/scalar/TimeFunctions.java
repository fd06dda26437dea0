package io.flatql.engine.expression.scalar;

import static io.flatql.engine.data.time.Micros.PER_HOUR;
import static io.flatql.engine.data.time.Micros.PER_MILLISECOND;
import static io.flatql.engine.data.time.Micros.PER_MINUTE;
import static io.flatql.engine.data.time.Micros.PER_SECOND;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.costly;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.prepared;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_STRUCT;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.TIME;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static io.flatql.planner.type.ScalarType.WALL_CLOCK;

import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.Intervals;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.time.TimeFormat;
import io.flatql.engine.data.time.Zones;
import io.flatql.engine.expression.esql.TimeForms;
import io.flatql.engine.expression.esql.ZoneForms;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.SqlType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAdjusters;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that make, move, write and read dates, timestamps and intervals. */
final class TimeFunctions extends FunctionGroup {
  /** The year and then ever smaller parts, each with a fixed number of digits. */
  private static final Pattern SORTABLE_FORMAT =
      Pattern.compile("%Y([^%]*%m([^%]*%d([^%]*%H([^%]*%M([^%]*%S)?)?)?)?)?[^%]*");

  TimeFunctions() {
    super("Dates, timestamps and intervals");
    declareIntervals();
    declareMoves();
    declareConstructors();
    declareEpochs();
    declareTexts();
  }

  private void declareIntervals() {
    for (DatePart unit : DatePart.values()) {
      if (unit.isUnit()) {
        String units =
            switch (unit) {
              case MILLENNIUM -> "millennia";
              case CENTURY -> "centuries";
              default -> unit + "s";
            };
        IntervalValue length = unit.length();
        Declaration<Implementation> function =
            declare("to_" + units, "An interval of so many " + units + ".")
                .add(
                    Signature.of(BIGINT).returns(INTERVAL),
                    strict(toValue(row -> Intervals.multiply(length, row.integer(0)))));
        if (unit == DatePart.SECOND || unit == DatePart.MILLISECOND) {
          function.add(
              Signature.of(DOUBLE).returns(INTERVAL),
              strict(toValue(row -> Intervals.scale(length, row.real(0)))));
        }
      }
    }
  }

  private void declareMoves() {
    Implementation bucket = prepared(TimeBuckets::kernel).monotone(FOLLOWS_TIME);
    OrderRule inZone = OrderRule.at(1, Monotonicity.PIECEWISE);
    Declaration<Implementation> timeBucket =
        declare(
                "time_bucket",
                "The start of the bucket of this width, with an optional offset, origin or time zone.")
            .inEsql(TimeForms.TIME_BUCKET)
            .alias("date_bin");
    for (Parameter time : List.of(ANY_TIMESTAMP, Parameter.of(DATE))) {
      Signature.Parameters widthAndTime = Signature.of(INTERVAL).and(time);
      timeBucket
          .add(widthAndTime.returnsTypeOf(1), bucket)
          .add(
              widthAndTime.and(INTERVAL).returnsTypeOf(1),
              bucket.monotone(FOLLOWS_TIME.when(TimeFunctions::shiftsByNoMonths)))
          .add(widthAndTime.and(time).returnsTypeOf(1), bucket);
    }
    timeBucket.add(
        Signature.of(INTERVAL).and(ANY_TIMESTAMP).and(VARCHAR).returns(TIMESTAMP),
        bucket.monotone(inZone.turningAt(TurningPoints.clockChanges(2))));
    declare("timezone", "AT TIME ZONE: an instant's wall-clock time there, or the other way.")
        .inEsql(ZoneForms.WALL_CLOCK)
        .add(
            Signature.of(VARCHAR)
                .and(ANY_TIMESTAMP)
                .returns(
                    "TIMESTAMP",
                    arguments -> arguments.get(1).type() == WALL_CLOCK ? TIMESTAMP : WALL_CLOCK),
            prepared(TimeFunctions::atTimeZone)
                .monotone(inZone.turningAt(TurningPoints.clockChanges(0))));
    declare("age", "The years, months, days and time from the second argument to the first.")
        .add(
            Signature.of(ANY_TIMESTAMP, ANY_TIMESTAMP).returns(INTERVAL),
            strict(toValue(row -> age(row.micros(0), row.micros(1)))));
    declare("last_day", "The last day of the month.")
        .add(
            Signature.of(ANY_TIMESTAMP).returns(DATE),
            strict(
                    toValue(
                        row -> Micros.date(row.micros(0)).with(TemporalAdjusters.lastDayOfMonth())))
                .monotone(OrderRule.FOLLOWS_FIRST));
  }

  private void declareConstructors() {
    declare("date", "Casts to DATE.")
        .alias("to_date", "todate")
        .add(
            Signature.of(ANY).returns(DATE),
            expansion((functions, call) -> Coercions.cast(argument(call, 0), DATE)));
    declare("make_date", "The date of a year, month and day, or so many days after 1970-01-01.")
        .alias("date_from_parts")
        .add(
            Signature.of(BIGINT, BIGINT, BIGINT).returns(DATE),
            strict(toLong(row -> dateOf(row).toEpochDay())))
        .add(
            Signature.of(BIGINT).returns(DATE),
            strict(toLong(row -> row.integer(0))).monotone(OrderRule.FOLLOWS_FIRST))
        .add(Signature.of(ANY_STRUCT).returns(DATE), expansion(TimeFunctions::dateOfStruct));
    declare("make_time", "The time of day of an hour, minute and second.")
        .add(Signature.of(BIGINT, BIGINT, DOUBLE).returns(TIME), TimeOfDayFunctions.FROM_PARTS);
    declare(
            "make_timestamp",
            "The time of a year, month, day, hour, minute and second, or of microseconds since 1970.")
        .alias("timestamp_from_parts")
        .add(
            Signature.of(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE).returns(WALL_CLOCK),
            strict(toLong(TimeFunctions::timestampOf)))
        .add(
            Signature.of(BIGINT).returns(WALL_CLOCK),
            strict(toLong(row -> row.integer(0))).monotone(OrderRule.FOLLOWS_FIRST));
  }

  private void declareEpochs() {
    Signature count = Signature.of(ANY_TIMESTAMP).returns(BIGINT);
    declare("to_timestamp", "The instant so many seconds after 1970 began.")
        .alias("from_unixtime")
        .add(
            Signature.of(DOUBLE).returns(TIMESTAMP),
            strict(toLong(row -> Intervals.round(row.real(0) * PER_SECOND)))
                .monotone(OrderRule.FOLLOWS_FIRST));
    declare("epoch_ms", "The milliseconds since 1970 began, or the time that has so many.")
        .inEsql(TimeForms.EPOCH_MS)
        .add(
            count,
            strict(toLong(row -> row.micros(0) / PER_MILLISECOND))
                .monotone(OrderRule.FOLLOWS_FIRST))
        .add(
            Signature.of(INTERVAL).returns(BIGINT),
            strict(toLong(row -> Intervals.toMicros(row.interval(0)) / PER_MILLISECOND))
                .monotone(OrderRule.FOLLOWS_FIRST))
        .add(
            Signature.of(BIGINT).returns(WALL_CLOCK),
            strict(toLong(row -> Math.multiplyExact(row.integer(0), PER_MILLISECOND)))
                .monotone(OrderRule.FOLLOWS_FIRST));
    declare("epoch_us", "The microseconds since 1970 began.")
        .add(count, strict(toLong(row -> row.micros(0))).monotone(OrderRule.FOLLOWS_FIRST))
        .add(
            Signature.of(INTERVAL).returns(BIGINT),
            strict(toLong(row -> Intervals.toMicros(row.interval(0))))
                .monotone(OrderRule.FOLLOWS_FIRST));
    declare("epoch_ns", "The nanoseconds since 1970 began.")
        .add(
            count,
            strict(
                    toLong(
                        row ->
                            Micros.toUnits(row.micros(0), TIMESTAMP_NS)
                                + Micros.spareNanos(row.integer(0), row.type(0))))
                .monotone(OrderRule.FOLLOWS_FIRST));
  }

  private void declareTexts() {
    Signature name = Signature.of(ANY_TIMESTAMP).returns(VARCHAR);
    declare("dayname", "The English name of the weekday.")
        .inEsql(TimeForms.DAYNAME)
        .alias("day_name")
        .add(
            name,
            strict(toValue(row -> TimeFormat.nameOf(Micros.date(row.micros(0)).getDayOfWeek()))));
    declare("monthname", "The English name of the month.")
        .inEsql(TimeForms.MONTHNAME)
        .alias("month_name")
        .add(
            name, strict(toValue(row -> TimeFormat.nameOf(Micros.date(row.micros(0)).getMonth()))));
    declare("strftime", "Writes a time in a format such as '%Y-%m-%d %H:%M:%S'.")
        .inEsql(TimeForms.STRFTIME)
        .add(Signature.of(ANY_TIMESTAMP).and(VARCHAR).returns(VARCHAR), formatting(0, 1))
        .add(Signature.of(VARCHAR).and(ANY_TIMESTAMP).returns(VARCHAR), formatting(1, 0));
    parsing("strptime", "Reads a time in a format, or in the first of several that fits.", false);
    parsing("try_strptime", "As strptime, but NULL where the text does not fit.", true);
  }

  private static Implementation formatting(int timeAt, int formatAt) {
    return prepared(
            call -> {
              PreparedArgument<TimeFormat> format =
                  new PreparedArgument<>(call, row -> new TimeFormat(row.text(formatAt)), formatAt);
              return toValue(row -> format.get(row).format(row.integer(timeAt), row.type(timeAt)));
            })
        .monotone(
            OrderRule.at(timeAt, Monotonicity.PIECEWISE)
                .when(arguments -> isSortable(arguments.get(formatAt))));
  }

  private static boolean isSortable(Expr format) {
    return format instanceof Literal literal
        && literal.value() instanceof String text
        && SORTABLE_FORMAT.matcher(text).matches();
  }

  private void parsing(String name, String help, boolean lenient) {
    Implementation implementation =
        costly(
            call -> {
              PreparedArgument<List<TimeFormat>> formats =
                  new PreparedArgument<>(call, row -> formats(row.vector(1).get(row.index())), 1);
              return toValue(row -> parse(row, formats.get(row), lenient));
            });
    Declaration<Implementation> function = declare(name, help);
    for (SqlType formatType : List.of(VARCHAR, TEXTS)) {
      function.add(
          Signature.of(VARCHAR)
              .and(Parameter.constant(Parameter.of(formatType)))
              .returns(
                  "TIMESTAMP", arguments -> TimeFormat.resultType(formats(constant(arguments, 1)))),
          implementation);
    }
  }

  private static List<TimeFormat> formats(@Nullable Object oneOrMany) {
    List<?> sources =
        oneOrMany instanceof List<?> many ? many : Collections.singletonList(oneOrMany);
    return sources.stream()
        .filter(Objects::nonNull)
        .map(source -> new TimeFormat(source.toString()))
        .toList();
  }

  private static @Nullable Instant parse(
      ArgumentRow row, List<TimeFormat> formats, boolean lenient) {
    String text = row.text(0);
    String reason = "there is no format";
    for (TimeFormat format : formats) {
      try {
        return format.parse(text);
      } catch (DateTimeException e) {
        reason = "'" + format + "' finds " + e.getMessage();
      }
    }
    if (lenient) {
      return null;
    }
    throw invalid(
        "Cannot read %s as a time: %s; try_strptime gives NULL instead"
            .formatted(Literal.of(text), reason));
  }

  private static Kernel atTimeZone(Call call) {
    PreparedArgument<ZoneId> zone =
        new PreparedArgument<>(call, row -> Zones.named(row.text(0)), 0);
    return call.type() == WALL_CLOCK
        ? toLong(row -> Micros.toWallClock(row.micros(1), zone.get(row)))
        : toLong(row -> Micros.toInstant(row.micros(1), zone.get(row)));
  }

  private static Expr dateOfStruct(Functions functions, Call call) {
    return functions.scalar(
        call.handle().name(),
        Items.map(
            List.of("year", "month", "day"),
            field ->
                functions.scalar(
                    BuiltIn.STRUCT_EXTRACT, List.of(argument(call, 0), Literal.of(field)))));
  }

  /** A day that is borrowed from a month counts with the length of the earlier time's month. */
  private static IntervalValue age(long later, long earlier) {
    if (later < earlier) {
      return Intervals.negate(age(/* later= */ earlier, /* earlier= */ later));
    }
    long time = Micros.timeOfDay(later) - Micros.timeOfDay(earlier);
    int days =
        Micros.date(later).getDayOfMonth()
            - Micros.date(earlier).getDayOfMonth()
            - (time < 0 ? 1 : 0);
    long months = Micros.months(later) - Micros.months(earlier) - (days < 0 ? 1 : 0);
    return new IntervalValue(
        Math.toIntExact(months),
        days < 0 ? days + Micros.date(earlier).lengthOfMonth() : days,
        Micros.timeOfDay(time));
  }

  private static LocalDate dateOf(ArgumentRow row) {
    return LocalDate.of(
        Math.toIntExact(row.integer(0)),
        Math.toIntExact(row.integer(1)),
        Math.toIntExact(row.integer(2)));
  }

  private static long timestampOf(ArgumentRow row) {
    long seconds = Intervals.round(row.real(5) * PER_SECOND);
    if (seconds < 0 || seconds > PER_MINUTE) {
      throw invalid("A minute has no second " + row.real(5));
    }
    boolean endOfDay = row.integer(3) == 24 && row.integer(4) == 0 && seconds == 0;
    long hours = endOfDay ? 24 : ChronoField.HOUR_OF_DAY.checkValidValue(row.integer(3));
    long minutes = ChronoField.MINUTE_OF_HOUR.checkValidValue(row.integer(4));
    return Math.addExact(Micros.of(dateOf(row)), hours * PER_HOUR + minutes * PER_MINUTE + seconds);
  }

  private static boolean shiftsByNoMonths(List<Expr> arguments) {
    return arguments.get(2) instanceof Literal offset
        && offset.value() instanceof IntervalValue length
        && length.months() == 0;
  }
}
