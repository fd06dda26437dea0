/**
 * The SQL types of columns. The fields of a table's indices, and what is declared or known of its
 * lists, enter; one type for each column leaves.
 */
@NullMarked
package io.flatql.es.column;

import org.jspecify.annotations.NullMarked;
