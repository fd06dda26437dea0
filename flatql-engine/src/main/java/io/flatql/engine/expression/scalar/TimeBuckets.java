package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.time.Intervals;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.time.Zones;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.planner.expression.Call;
import io.flatql.planner.type.IntervalValue;
import java.time.LocalDate;
import java.time.ZoneId;

/** The kernel of time_bucket. Its third argument is an offset, an origin or a time zone. */
final class TimeBuckets {
  /** A Monday, so that weeks start on Mondays, in the month that months are counted from. */
  private static final long DEFAULT_ORIGIN = Micros.of(LocalDate.of(2000, 1, 3));

  private TimeBuckets() {}

  static Kernel kernel(Call call) {
    PreparedArgument<ZoneId> zone =
        new PreparedArgument<>(call, row -> Zones.named(row.text(2)), 2);
    return toLong(row -> Micros.toUnits(start(row, zone), row.resultType()));
  }

  private static long start(ArgumentRow row, PreparedArgument<ZoneId> zone) {
    IntervalValue width = row.interval(0);
    long time = row.micros(1);
    if (row.argumentCount() == 2) {
      return start(width, time, DEFAULT_ORIGIN);
    }
    if (row.type(2) == INTERVAL) {
      // A bucket of months on dates starts on a date, and so moves by whole days only.
      boolean wholeDays = row.type(1) == DATE && width.months() != 0;
      IntervalValue given = row.interval(2);
      IntervalValue offset =
          wholeDays
              ? Intervals.of(given.months(), given.days() + given.micros() / MICROS_PER_DAY, 0)
              : given;
      long shifted = Micros.plus(time, Intervals.negate(offset));
      return Micros.plus(start(width, shifted, DEFAULT_ORIGIN), offset);
    }
    return row.type(2) == VARCHAR
        ? startInZone(width, time, zone.get(row))
        : start(width, time, row.micros(2));
  }

  private static long start(IntervalValue width, long time, long origin) {
    long micros = Math.addExact(Micros.of(width.days(), DATE), width.micros());
    if (width.months() == 0 && micros > 0) {
      return Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, origin), micros));
    }
    if (width.months() <= 0 || width.days() != 0 || width.micros() != 0) {
      throw FunctionGroup.invalid(
          "A bucket must be longer than zero, and in months or in shorter units but not both");
    }
    long months = Micros.months(time);
    return Micros.startOfMonth(
        months - Math.floorMod(months - Micros.months(origin), (long) width.months()));
  }

  /** Days and months follow the zone's calendar; hours follow elapsed time. */
  private static long startInZone(IntervalValue width, long time, ZoneId zone) {
    return width.micros() != 0
        ? start(width, time, Micros.toInstant(DEFAULT_ORIGIN, zone))
        : Micros.toInstant(start(width, Micros.toWallClock(time, zone), DEFAULT_ORIGIN), zone);
  }
}
