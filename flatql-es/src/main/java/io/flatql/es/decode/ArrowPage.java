package io.flatql.es.decode;

import io.flatql.engine.data.arrow.IpcReader;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads scalar columns from an ES|QL reply in Arrow's format. */
public final class ArrowPage {
  private ArrowPage() {}

  /**
   * The rows of the reply, unless one of its cells holds several values.
   *
   * @param columns the names and types that were asked for, in order
   * @throws IOException if the reply is damaged, or has other columns
   */
  public static Optional<Batch> decode(Reply reply, Map<String, SqlType> columns)
      throws IOException {
    if (reply.format() != ReplyFormat.ARROW) {
      throw new IOException("a reply in " + reply.format());
    }
    List<SqlType> types = List.copyOf(columns.values());
    List<Batch> parts = new ArrayList<>();
    try (IpcReader reader = new IpcReader(new ByteArrayInputStream(reply.bytes()))) {
      if (!reader.names().equals(List.copyOf(columns.keySet()))) {
        throw new IOException("a reply with the columns " + reader.names());
      }
      for (Batch part = reader.next(); part != null; part = reader.next()) {
        List<Vector> vectors = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
          Vector values = part.column(i) instanceof ListVector lists ? lone(lists) : part.column(i);
          if (values == null) {
            return Optional.empty();
          }
          vectors.add(as(types.get(i), values));
        }
        parts.add(new Batch(vectors, part.rowCount()));
      }
    } catch (RuntimeException e) {
      throw new IOException("a reply that cannot be decoded", e);
    }
    return Optional.of(Batch.concat(types, parts));
  }

  /** ES|QL sends lists wherever a cell might hold several values. Null if one does. */
  private static @Nullable Vector lone(ListVector lists) {
    int[] rows = new int[lists.length()];
    for (int row = 0; row < rows.length; row++) {
      int size = lists.isNull(row) ? 0 : lists.size(row);
      if (size > 1) {
        return null;
      }
      rows[row] = size == 0 ? -1 : lists.start(row);
    }
    return lists.elements().gather(rows, rows.length);
  }

  /** ES|QL widens a float to a double, and nanosecond dates are asked for as numbers. */
  private static Vector as(SqlType type, Vector values) throws IOException {
    if (values.type().equals(type)) {
      return values;
    }
    if (type == ScalarType.FLOAT && values instanceof DoubleVector doubles) {
      return new DoubleVector(type, values.length(), doubles.values(), values.validity());
    }
    if (type == ScalarType.TIMESTAMP_NS && values.type() == ScalarType.BIGINT) {
      return new LongVector(
          type, values.length(), ((LongVector) values).values(), values.validity());
    }
    throw new IOException("a reply with " + values.type() + " in place of " + type);
  }
}
