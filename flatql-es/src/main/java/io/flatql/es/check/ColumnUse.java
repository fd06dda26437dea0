package io.flatql.es.check;

import java.util.List;

/**
 * The columns of a table that a statement depends on.
 *
 * @param named the names that it looked up, whether or not a column has them, and their columns
 * @param listed the columns that a star gave it
 * @param hasStar whether a new field would be a new column of the result
 */
public record ColumnUse(List<String> named, List<String> listed, boolean hasStar) {}
