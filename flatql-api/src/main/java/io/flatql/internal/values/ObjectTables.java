package io.flatql.internal.values;

import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.source.MemoryTable;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies the application's records or maps into a table. */
public final class ObjectTables {
  private ObjectTables() {}

  /**
   * The table.
   *
   * @param rowType the rows' record class, or Object if only they can tell
   */
  public static MemoryTable of(String name, Class<?> rowType, Collection<?> rows) {
    List<@Nullable Object> objects = new ArrayList<>(rows);
    if (!objects.stream().allMatch(row -> row instanceof Record || row instanceof Map)) {
      throw refusal("Each row of " + name + " must be a record or a map");
    }
    if (!(new ObjectVectors(name).of(objects, rowType) instanceof StructVector struct)) {
      throw refusal("Nothing says what columns " + name + " has. Pass the class of its records");
    }
    return sliced(
        name, (StructType) struct.type(), List.of(new Batch(struct.fields(), rows.size())));
  }

  /** A table whose batches are of the size that operators expect, and none of them empty. */
  static MemoryTable sliced(String name, StructType rowType, List<Batch> batches) {
    List<Batch> slices = new ArrayList<>();
    int most = ExecutionOptions.DEFAULT_BATCH_ROWS;
    for (Batch batch : batches) {
      for (int from = 0; from < batch.rowCount(); from += most) {
        slices.add(batch.slice(from, Math.min(most, batch.rowCount() - from)));
      }
    }
    return new MemoryTable(name, rowType, slices);
  }

  private static QueryException refusal(String reason) {
    return new QueryException(ErrorCode.INVALID_PARAMETER, reason);
  }
}
