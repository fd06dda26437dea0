package io.flatql.export;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import io.flatql.FlatQLException;
import io.flatql.Interval;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** How intervals and nanoseconds are written: no one way suits every reader and every value. */
enum ParquetDialect {
  /** Holds every value. */
  EXACT,

  /** Parquet's own INTERVAL, which Spark refuses. */
  DUCKDB {
    private static final int INTERVAL_BYTES = 12;
    private static final long MOST_MILLIS = 0xFFFF_FFFFL;

    @Override
    Type interval(String name) {
      return Types.optional(FIXED_LEN_BYTE_ARRAY)
          .length(INTERVAL_BYTES)
          .as(LogicalTypeAnnotation.intervalType())
          .named(name);
    }

    @Override
    void addInterval(Interval span, String column, RecordConsumer target) {
      long millis = span.micros() / 1000;
      if ((span.months() | span.days() | span.micros()) < 0
          || span.micros() % 1000 != 0
          || millis > MOST_MILLIS) {
        throw cannotHold(
            span,
            column,
            "Parquet's INTERVAL is never negative, and holds whole milliseconds of up to 49 days");
      }
      ByteBuffer parts = ByteBuffer.allocate(INTERVAL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
      parts.putInt(span.months()).putInt(span.days()).putInt((int) millis);
      target.addBinary(Binary.fromConstantByteArray(parts.array()));
    }
  },

  /** What Spark writes itself: microseconds, and a footer that says which of them are intervals. */
  SPARK {
    @Override
    Type interval(String name) {
      return Types.optional(INT64).named(name);
    }

    @Override
    void addInterval(Interval span, String column, RecordConsumer target) {
      if (span.months() != 0 || Math.abs((long) span.days()) > MOST_SPARK_DAYS) {
        throw cannotHold(span, column, "Spark's INTERVAL DAY TO SECOND holds no months or years");
      }
      target.addLong(span.days() * MICROS_PER_DAY + span.micros());
    }

    @Override
    LogicalTypeAnnotation timeOfDay() {
      return LogicalTypeAnnotation.intType(Long.SIZE);
    }

    @Override
    LogicalTypeAnnotation nanoseconds() {
      return LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS);
    }

    @Override
    void addNanoseconds(long nanos, String column, RecordConsumer target) {
      if (nanos % 1000 != 0) {
        throw cannotHold(
            Instant.EPOCH.plusNanos(nanos),
            column,
            "Spark's TIMESTAMP holds microseconds, to which a cast to TIMESTAMP would cut it");
      }
      target.addLong(nanos / 1000);
    }

    @Override
    Map<String, String> footer(Schema schema) {
      return SparkSchema.footer(schema);
    }
  };

  private static final long MICROS_PER_DAY = Duration.ofDays(1).toNanos() / 1000;

  /** Leaves room for the interval's own time, which as Arrow's nanoseconds is under 293 years. */
  private static final long MOST_SPARK_DAYS =
      (Long.MAX_VALUE - Long.MAX_VALUE / 1000) / MICROS_PER_DAY;

  Type interval(String name) {
    return Types.optionalGroup()
        .addField(Types.optional(INT32).named("months"))
        .addField(Types.optional(INT32).named("days"))
        .addField(Types.optional(INT64).named("micros"))
        .named(name);
  }

  void addInterval(Interval span, String column, RecordConsumer target) {
    target.startGroup();
    addField("months", 0, target, () -> target.addInteger(span.months()));
    addField("days", 1, target, () -> target.addInteger(span.days()));
    addField("micros", 2, target, () -> target.addLong(span.micros()));
    target.endGroup();
  }

  LogicalTypeAnnotation timeOfDay() {
    return LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS);
  }

  /** Marked as adjusted to UTC, nanoseconds would be cut to microseconds by DuckDB. */
  LogicalTypeAnnotation nanoseconds() {
    return LogicalTypeAnnotation.timestampType(false, TimeUnit.NANOS);
  }

  void addNanoseconds(long nanos, String column, RecordConsumer target) {
    target.addLong(nanos);
  }

  /** What the reader needs beside Parquet's own schema. */
  Map<String, String> footer(Schema schema) {
    return Map.of();
  }

  private static void addField(String name, int position, RecordConsumer target, Runnable value) {
    target.startField(name, position);
    value.run();
    target.endField(name, position);
  }

  private static FlatQLException cannotHold(Object value, String column, String limit) {
    return new FlatQLException(
        FlatQLException.Code.INVALID_VALUE,
        "This format cannot hold the value %s of \"%s\": %s. Plain Parquet holds every value"
            .formatted(value, column, limit));
  }
}
