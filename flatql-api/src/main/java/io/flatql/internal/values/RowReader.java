package io.flatql.internal.values;

import io.flatql.engine.data.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a row of several columns as one object. Thread-safe. */
@FunctionalInterface
public interface RowReader {
  /** The row as an object of the application's. */
  @Nullable Object read(List<Vector> columns, int row);
}
