/**
 * The Elasticsearch source: a client enters, and tables that the engine can read leave.
 *
 * <p>{@code schema} finds a table's columns from each index's {@code mapping}, {@code pushdown}
 * turns conditions into Query DSL, {@code scan} sends it through {@code client}, and {@code decode}
 * turns the replies into batches.
 */
@NullMarked
package io.flatql.es;

import org.jspecify.annotations.NullMarked;
