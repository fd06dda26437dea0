/**
 * A look at a table's documents for what its mappings do not say. A schema enters, and leaves with
 * notes on its arrays and on documents older than their mapping.
 */
@NullMarked
package io.flatql.es.sample;

import org.jspecify.annotations.NullMarked;
