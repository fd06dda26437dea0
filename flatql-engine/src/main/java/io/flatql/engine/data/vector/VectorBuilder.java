package io.flatql.engine.data.vector;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Appends rows to a growing vector. What it has built is not changed by appending more. */
public abstract class VectorBuilder {
  private static final int MOST_ELEMENTS = Integer.MAX_VALUE - 64;

  private final SqlType type;
  private int length;
  private int capacity;
  private long @Nullable [] validity;

  VectorBuilder(SqlType type, int capacity) {
    this.type = type;
    this.capacity = capacity;
  }

  /** The builder of the vector class that holds the type. */
  public static VectorBuilder of(SqlType type, int capacity) {
    return switch (PhysicalType.of(type)) {
      case LONG -> new LongVector.Builder(type, capacity);
      case DOUBLE -> new DoubleVector.Builder(type, capacity);
      case WIDE -> new WideVector.Builder(type, capacity);
      case TEXT -> new TextVector.Builder(type, capacity);
      case LIST -> new ListVector.Builder((ListType) type, capacity);
      case STRUCT -> new StructVector.Builder((StructType) type, capacity);
    };
  }

  public final SqlType type() {
    return type;
  }

  public final int length() {
    return length;
  }

  public final void appendNull() {
    int row = claim(1);
    padNull(row);
    markNull(row);
  }

  /** Appends a Java value, as {@link SqlType} prescribes it. */
  public final void appendValue(@Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      unbox(value);
    }
  }

  /** Appends a row of a vector of the same type. */
  public final void append(Vector source, int row) {
    appendRange(source, row, 1);
  }

  /** Appends consecutive rows of a vector of the same type. */
  public final void appendRange(Vector source, int from, int count) {
    int at = claim(count);
    copy(source, from, at, count);
    if (source.validity() != null) {
      for (int i = 0; i < count; i++) {
        if (source.isNull(from + i)) {
          markNull(at + i);
        }
      }
    }
  }

  public abstract Vector build();

  abstract void resize(int rows);

  abstract void copy(Vector source, int from, int at, int count);

  abstract void unbox(Object value);

  /** Keeps offsets and children in step with a NULL row. */
  void padNull(int row) {}

  final long @Nullable [] validity() {
    return validity;
  }

  /** Makes room for more rows, and returns the first of them. */
  final int claim(int count) {
    if (count > capacity - length) {
      capacity = grown(capacity, (long) length + count);
      resize(capacity);
      if (validity != null) {
        int words = validity.length;
        validity = Arrays.copyOf(validity, Validity.words(capacity));
        Arrays.fill(validity, words, validity.length, -1L);
      }
    }
    length += count;
    return length - count;
  }

  static int grown(int size, long needed) {
    if (needed > MOST_ELEMENTS) {
      throw new QueryException(ErrorCode.LIMIT_EXCEEDED, "A column of one batch exceeds 2 GB");
    }
    return (int) Math.min(MOST_ELEMENTS, Math.max(needed, 2L * size + 8));
  }

  private void markNull(int row) {
    if (validity == null) {
      validity = Validity.allSet(capacity);
    }
    Validity.clear(validity, row);
  }
}
