/**
 * Reads a large scan in pages of ES|QL, and proves that each page holds the rows of the point in
 * time.
 */
@NullMarked
package io.flatql.es.read.esql;

import org.jspecify.annotations.NullMarked;
