/**
 * The Elasticsearch source: a client enters, and tables that the engine can read leave.
 *
 * <p>{@code table} is what a statement binds. It takes each index's {@code mapping} from the {@code
 * catalog}, a {@code sample} of its documents, and the type of each {@code column}. {@code
 * pushdown} turns conditions into Query DSL, as far as the cluster's {@code profile} allows. {@code
 * read} sends it through {@code client}, at a {@code snapshot} if need be, {@code decode} turns the
 * replies into batches, and {@code check} confirms that the schema has held.
 */
@NullMarked
package io.flatql.es;

import org.jspecify.annotations.NullMarked;
