package io.flatql.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Copies columns into an Arrow batch, which keeps the types of empty columns too. */
final class ArrowColumns {
  private ArrowColumns() {}

  /** The batch, which the caller closes. A list's value is a List, and so is a struct's. */
  static VectorSchemaRoot batch(List<FileColumn> columns, BufferAllocator allocator) {
    Schema schema = new Schema(columns.stream().map(FileColumn::field).toList());
    VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
    batch.allocateNew();
    for (int column = 0; column < columns.size(); column++) {
      List<? extends @Nullable Object> values = columns.get(column).values();
      for (int row = 0; row < values.size(); row++) {
        set(batch.getVector(column), row, values.get(row));
      }
    }
    batch.setRowCount(columns.get(0).values().size());
    return batch;
  }

  private static void set(FieldVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (vector instanceof VarCharVector texts) {
      texts.setSafe(row, value.toString().getBytes(UTF_8));
    } else if (vector instanceof BaseIntVector integers) {
      integers.setWithPossibleTruncate(row, ((Number) value).longValue());
    } else if (vector instanceof Float8Vector doubles) {
      doubles.setSafe(row, ((Number) value).doubleValue());
    } else if (vector instanceof Float4Vector floats) {
      floats.setSafe(row, (Float) value);
    } else if (vector instanceof DecimalVector decimals) {
      decimals.setSafe(row, (BigDecimal) value);
    } else if (vector instanceof BitVector booleans) {
      booleans.setSafe(row, (Boolean) value ? 1 : 0);
    } else if (vector instanceof DateDayVector dates) {
      dates.setSafe(row, Math.toIntExact(((LocalDate) value).toEpochDay()));
    } else if (vector instanceof TimeStampVector timestamps) {
      timestamps.setSafe(row, epochUnits((Instant) value, vector.getField().getType()));
    } else if (vector instanceof ListVector lists) {
      List<?> elements = (List<?>) value;
      int start = lists.startNewValue(row);
      for (int i = 0; i < elements.size(); i++) {
        set(lists.getDataVector(), start + i, elements.get(i));
      }
      lists.endValue(row, elements.size());
    } else {
      ((StructVector) vector).setIndexDefined(row);
      List<FieldVector> members = vector.getChildrenFromFields();
      for (int i = 0; i < members.size(); i++) {
        set(members.get(i), row, ((List<?>) value).get(i));
      }
    }
  }

  private static long epochUnits(Instant instant, ArrowType type) {
    ChronoUnit unit = type.equals(FileColumn.TIMESTAMP_NS) ? ChronoUnit.NANOS : ChronoUnit.MICROS;
    long nanosPerUnit = unit.getDuration().toNanos();
    long unitsPerSecond = Duration.ofSeconds(1).toNanos() / nanosPerUnit;
    return instant.getEpochSecond() * unitsPerSecond + instant.getNano() / nanosPerUnit;
  }
}
