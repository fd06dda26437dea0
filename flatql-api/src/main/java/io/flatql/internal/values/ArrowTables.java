package io.flatql.internal.values;

import io.flatql.engine.data.arrow.ArrowBatches;
import io.flatql.engine.data.arrow.ArrowTypes;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.source.MemoryTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Copies the application's Arrow batches into a table. */
public final class ArrowTables {
  private ArrowTables() {}

  public static MemoryTable of(String name, VectorSchemaRoot root) {
    Batch rows = ArrowBatches.fromRoot(root, null);
    return table(name, root.getSchema(), Items.map(rows.columns(), Vector::type), List.of(rows));
  }

  public static MemoryTable of(String name, ArrowReader reader) {
    try {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      List<Batch> batches = new ArrayList<>();
      while (reader.loadNextBatch()) {
        batches.add(ArrowBatches.fromRoot(root, reader));
      }
      return table(name, root.getSchema(), ArrowTypes.sqlTypes(root.getSchema(), reader), batches);
    } catch (IOException failure) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "Cannot read the batches of " + name + ": " + failure,
          failure);
    }
  }

  private static MemoryTable table(
      String name, Schema schema, List<SqlType> types, List<Batch> batches) {
    List<StructType.Field> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new StructType.Field(schema.getFields().get(i).getName(), types.get(i)))
            .toList();
    return ObjectTables.sliced(name, new StructType(columns), batches);
  }
}
