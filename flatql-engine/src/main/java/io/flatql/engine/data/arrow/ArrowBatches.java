package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Copies rows between batches and Arrow's vectors. */
public final class ArrowBatches {
  private ArrowBatches() {}

  /** Replaces the rows of a root whose schema {@link ArrowTypes#schema} made. */
  public static void load(Batch batch, VectorSchemaRoot root, BufferAllocator allocator) {
    try (ArrowRecordBatch encoded =
        RecordBatchEncoder.encode(batch, root.getSchema().getFields(), allocator)) {
      new VectorLoader(root).load(encoded);
    }
  }

  /** Copies a root's rows, as the types that {@link ArrowTypes#sqlTypes} gives. */
  public static Batch fromRoot(VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries) {
    // A root's schema misses the children that its vectors gained after it was made.
    Schema schema = new Schema(Items.map(root.getFieldVectors(), FieldVector::getField));
    List<SqlType> types = ArrowTypes.sqlTypes(schema, dictionaries);
    try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
      return RecordBatchDecoder.decode(batch, schema.getFields(), types, dictionaries);
    }
  }
}
