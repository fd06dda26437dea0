package io.flatql.engine.data.vector;

import io.flatql.planner.type.SqlType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable column of values. Its arrays may be longer than it is, may be shared with other
 * vectors and must not be written to. The value under a NULL is arbitrary.
 */
public abstract sealed class Vector
    permits LongVector, DoubleVector, WideVector, TextVector, ListVector, StructVector {
  private static final int OBJECT_BYTES = 80;

  /** In a small heap, G1 gives an array of half this size or more whole regions to itself. */
  private static final long HEAP_REGION_BYTES = 1 << 20;

  private final SqlType type;
  private final int length;
  private final long @Nullable [] validity;

  Vector(SqlType type, int length, long @Nullable [] validity) {
    this.type = type;
    this.length = length;
    this.validity = validity;
  }

  /** A vector of Java values, as {@link SqlType} prescribes them. */
  public static Vector of(SqlType type, List<? extends @Nullable Object> values) {
    VectorBuilder builder = VectorBuilder.of(type, values.size());
    values.forEach(builder::appendValue);
    return builder.build();
  }

  /** One Java value, repeated. */
  public static Vector constant(SqlType type, @Nullable Object value, int length) {
    return of(type, Collections.singletonList(value)).gather(new int[length], length);
  }

  /** The rows of all the vectors, in one. */
  public static Vector concat(SqlType type, List<Vector> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    int rows = Math.toIntExact(parts.stream().mapToLong(Vector::length).sum());
    VectorBuilder builder = VectorBuilder.of(type, rows);
    if (builder instanceof TextVector.Builder texts) {
      texts.expectBytes(
          parts.stream().mapToLong(Vector::byteSize).sum() - (long) rows * Integer.BYTES);
    }
    parts.forEach(part -> builder.appendRange(part, 0, part.length));
    return builder.build();
  }

  public final SqlType type() {
    return type;
  }

  public final int length() {
    return length;
  }

  /** One bit per row, set where the row has a value; null if all have. */
  public final long @Nullable [] validity() {
    return validity;
  }

  public final boolean isNull(int row) {
    return validity != null && !Validity.get(validity, row);
  }

  /** The row as a Java value. Not for loops inside operators. */
  public final @Nullable Object get(int row) {
    return isNull(row) ? null : box(row);
  }

  /** Compares with a row of a vector of the same type. NULL equals NULL, and is above all else. */
  public final int compare(int row, Vector other, int otherRow) {
    boolean isNull = isNull(row);
    boolean otherIsNull = other.isNull(otherRow);
    return isNull || otherIsNull
        ? Boolean.compare(isNull, otherIsNull)
        : compareValues(row, other, otherRow);
  }

  public final Vector slice(int from, int count) {
    if (from == 0 && count == length) {
      return this;
    }
    VectorBuilder builder = VectorBuilder.of(type, count);
    builder.appendRange(this, from, count);
    return builder.build();
  }

  /** The given rows, in that order. Row -1 is NULL. */
  public abstract Vector gather(int[] rows, int count);

  /** Compares two rows that are not NULL, in SQL's order. */
  public abstract int compareValues(int row, Vector other, int otherRow);

  /** The memory that the vector's rows take. */
  public final long byteSize() {
    return byteSize(0, length);
  }

  /** The memory that consecutive rows take. */
  public abstract long byteSize(int from, int count);

  /** The memory that holding on to the vector takes, spare capacity included. */
  final long retainedBytes() {
    long arrays = arrayBytes();
    long taken =
        arrays < HEAP_REGION_BYTES / 2
            ? arrays
            : (arrays + HEAP_REGION_BYTES - 1) & -HEAP_REGION_BYTES;
    return OBJECT_BYTES + (validity == null ? 0 : (long) validity.length * Long.BYTES) + taken;
  }

  abstract long arrayBytes();

  abstract Object box(int row);

  final long @Nullable [] gatherValidity(int[] rows, int count) {
    return Validity.gather(validity, rows, count);
  }
}
