/**
 * The Spark data source {@code flatql}. A statement enters as an option, and its splits leave as
 * partitions of columnar batches.
 */
@NullMarked
package io.flatql.spark;

import org.jspecify.annotations.NullMarked;
