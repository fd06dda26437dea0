package io.flatql.es.decode;

import io.flatql.es.mapping.MappedField;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import org.jspecify.annotations.Nullable;

/**
 * Says what is wrong with the hit that is being read, naming its index and id where they are known.
 */
final class HitFaults {
  private final ArrayListener arrays;
  private final String table;
  @Nullable String index;
  @Nullable String id;

  HitFaults(String table, ArrayListener arrays) {
    this.table = table;
    this.arrays = arrays;
  }

  QueryException arrayFound(MappedField field) {
    return arrays.arrayFound(field, index, id);
  }

  QueryException unreadable(MappedField field, String reason) {
    return new QueryException(
        ErrorCode.UNREADABLE_FIELD,
        "Cannot read the field %s of %s in the index %s: %s"
            .formatted(
                field.name(),
                id == null ? "a document" : "the document " + id,
                index == null ? table : index,
                reason));
  }
}
