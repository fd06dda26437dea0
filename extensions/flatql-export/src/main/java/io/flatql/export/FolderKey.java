package io.flatql.export;

/**
 * What one level of folders is named after.
 *
 * @param name the key in {@code key=value}
 * @param expression the SQL of the value, a VARCHAR
 * @param replacesColumn whether the key takes the place of the column of its name
 */
record FolderKey(String name, String expression, boolean replacesColumn) {}
