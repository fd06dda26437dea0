package io.flatql.es.decode;

import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Where in a hit a column's value is found. */
public sealed interface HitLocation {
  /** The format in which dates outside {@code _source} must be asked for. */
  String DATE_FORMAT = "epoch_millis";

  /** In {@code _source}, under the field's name. */
  record Source(MappedField field, ValueForm spelling) implements HitLocation {}

  /**
   * Among the hit's fields, where doc values, stored fields and the fields option put it.
   *
   * @param key its name there
   */
  record Fields(MappedField field, String key, ValueForm spelling) implements HitLocation {}

  /** Beside the fields, as {@code _id} is. */
  record Metadata(MappedField field) implements HitLocation {}

  /** TRUE if the hit's {@code matched_queries} has this name. */
  record Matched(String name) implements HitLocation {}

  /** The positions of the objects of a nested field that are inner hits of this name. */
  record InnerHits(String name, String path) implements HitLocation {}

  /** The fragments under this name in the hit's {@code highlight}. */
  record Fragments(String field) implements HitLocation {}

  /** The same for every hit. */
  record Constant(@Nullable Object value, SqlType type) implements HitLocation {}
}
