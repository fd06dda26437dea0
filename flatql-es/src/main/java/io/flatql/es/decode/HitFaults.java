package io.flatql.es.decode;

import io.flatql.es.mapping.MappedField;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds the errors for a hit that cannot be decoded, with its index and id where they are known.
 */
final class HitFaults {
  private static final int LONGEST_SHOWN = 100;

  private final String table;

  private final Function<String, @Nullable String> metadata;
  private final Map<String, FoundArray> arrays = new LinkedHashMap<>();
  private boolean respelt;

  /** The function gives the current hit's {@code _index} or {@code _id}, if it has one. */
  HitFaults(String table, Function<String, @Nullable String> metadata) {
    this.table = table;

    this.metadata = metadata;
  }

  /** Notes that a cell depends on how a number was spelt, and that the reply does not show it. */
  void noteRespelling() {
    respelt = true;
  }

  boolean isRespelt() {
    return respelt;
  }

  /** Notes several values in a scalar. The page is read on, to find all such fields at once. */
  void noteArray(MappedField field, boolean isMember) {
    arrays.computeIfAbsent(
        field.name(),
        name -> new FoundArray(field, isMember, metadata.apply("_index"), metadata.apply("_id")));
  }

  List<FoundArray> arrays() {
    return List.copyOf(arrays.values());
  }

  QueryException malformed(MappedField field, String json) {
    String shown = json.length() > LONGEST_SHOWN ? json.substring(0, LONGEST_SHOWN) + " ..." : json;
    return unreadable(field, shown + " is not a valid " + field.mappingType());
  }

  QueryException unreadable(MappedField field, String reason) {
    String id = metadata.apply("_id");
    return new QueryException(
        ErrorCode.UNREADABLE_FIELD,
        "Cannot read the field %s of %s in the index %s: %s"
            .formatted(
                field.name(),
                id == null ? "a document" : "the document " + id,
                Objects.requireNonNullElse(metadata.apply("_index"), table),
                reason));
  }
}
