package io.flatql.export;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/** Writes batches to one file, which is complete once it is closed. */
interface BatchWriter extends Closeable {
  /**
   * Appends the rows from {@code from} up to {@code to}. The caller keeps the vectors.
   *
   * @param columns one vector for each field of the file's schema
   */
  void write(List<FieldVector> columns, int from, int to) throws IOException;
}
