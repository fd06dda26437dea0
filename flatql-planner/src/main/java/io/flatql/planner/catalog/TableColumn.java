package io.flatql.planner.catalog;

import io.flatql.planner.type.SqlType;

/**
 * A column of a table.
 *
 * @param isDocumentId whether an integer compared with it for equality is cast to text
 * @param handle whatever the source needs to read the column; opaque to the planner
 */
public record TableColumn(String name, SqlType type, boolean isDocumentId, Object handle) {}
