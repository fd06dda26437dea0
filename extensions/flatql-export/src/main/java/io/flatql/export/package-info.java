/**
 * Writes statements to files. A relation enters {@link io.flatql.export.Export}; a Parquet file, an
 * Arrow stream or a Hive-style folder of them leaves, whole or not at all.
 */
@NullMarked
package io.flatql.export;

import org.jspecify.annotations.NullMarked;
