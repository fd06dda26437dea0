package io.flatql.internal.values;

import io.flatql.engine.data.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one SQL type as one Java type. Thread-safe. */
@FunctionalInterface
public interface CellReader {
  /** The cell as an object of the application's. */
  @Nullable Object read(Vector column, int row);
}
