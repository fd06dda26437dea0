/**
 * Reads a table's documents, sorted or aggregated where that is exact, all at one point in time.
 */
@NullMarked
package io.flatql.es.scan;

import org.jspecify.annotations.NullMarked;
