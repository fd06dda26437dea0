package io.flatql.es.decode;

import io.flatql.es.mapping.MappedField;
import io.flatql.planner.error.QueryException;
import org.jspecify.annotations.Nullable;

/** Told of several values in a field that is read as a scalar. */
public interface ArrayListener {
  /** Returns what to throw. The document's index and id are null where the reply has none. */
  QueryException arrayFound(MappedField field, @Nullable String index, @Nullable String id);
}
