package io.flatql.es.decode;

import io.flatql.es.mapping.MappedField;
import org.jspecify.annotations.Nullable;

/**
 * Several values in a field that is read as a scalar.
 *
 * @param isMember whether one object within the document has them, rather than the document
 * @param index the document's index, if the reply names it
 * @param id the document's id, if the reply names it
 */
public record FoundArray(
    MappedField field, boolean isMember, @Nullable String index, @Nullable String id) {}
