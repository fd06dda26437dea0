package io.flatql.engine.expression.cast;

import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;

import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.time.TimeText;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.kernel.LongRange;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Conversions to dates and timestamps. */
final class TimeCasts {
  private static final Instant EARLIEST_NANOS = EpochUnits.toInstant(Long.MIN_VALUE, TIMESTAMP_NS);
  private static final Instant LATEST_NANOS = EpochUnits.toInstant(Long.MAX_VALUE, TIMESTAMP_NS);

  private TimeCasts() {}

  /** Gives NULL for the rows that fail or, if told to clamp, the nearest value in nanoseconds. */
  static Vector convert(Vector source, SqlType type, boolean clamp) {
    return source instanceof TextVector text
        ? parse(text, type, clamp)
        : rescale((LongVector) source, type, clamp);
  }

  static Vector toTimeOfDay(Vector source) {
    if (source instanceof TextVector text) {
      return Casts.eachRow(text, ScalarType.TIME, row -> TimeText.parseTime(text.string(row)));
    }
    long[] values = ((LongVector) source).values();
    long[] times = new long[source.length()];
    for (int i = 0; i < times.length; i++) {
      times[i] = Micros.timeOfDay(Micros.of(values[i], source.type()));
    }
    return new LongVector(ScalarType.TIME, times.length, times, source.validity());
  }

  private static Vector parse(TextVector text, SqlType type, boolean clamp) {
    LongVector units =
        (LongVector) Casts.eachRow(text, BIGINT, row -> parse(text.string(row), type, clamp));
    return new LongVector(type, units.length(), units.values(), units.validity());
  }

  private static @Nullable Long parse(String text, SqlType type, boolean clamp) {
    if (type == DATE) {
      long days = TimeText.parseDate(text).toEpochDay();
      return LongRange.of(DATE).contains(days) ? days : null;
    }
    Instant instant = TimeText.parseTimestamp(text);
    if (clamp && (instant.isBefore(EARLIEST_NANOS) || instant.isAfter(LATEST_NANOS))) {
      return instant.isBefore(EARLIEST_NANOS) ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return EpochUnits.fromInstantExact(instant, type);
  }

  private static Vector rescale(LongVector source, SqlType type, boolean clamp) {
    long from = unitsPerDay(source.type());
    long to = unitsPerDay(type);
    long[] values = source.values();
    if (from == to) {
      return new LongVector(type, source.length(), values, source.validity());
    }
    LongResults results = new LongResults(source, type);
    if (from > to) {
      long divisor = from / to;
      for (int i = 0; i < source.length(); i++) {
        results.set(i, Math.floorDiv(values[i], divisor), true);
      }
      return results.build();
    }
    long factor = to / from;
    long greatest = Long.MAX_VALUE / factor;
    for (int i = 0; i < source.length(); i++) {
      if (values[i] >= -greatest && values[i] <= greatest) {
        results.set(i, values[i] * factor, true);
      } else {
        results.set(i, values[i] < 0 ? Long.MIN_VALUE : Long.MAX_VALUE, clamp);
      }
    }
    return results.build();
  }

  private static long unitsPerDay(SqlType type) {
    return Micros.toUnits(MICROS_PER_DAY, type);
  }
}
