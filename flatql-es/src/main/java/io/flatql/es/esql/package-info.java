/**
 * Queries of ES|QL. A tree of commands enters, and a request leaves, with its names quoted and its
 * values as parameters.
 */
@NullMarked
package io.flatql.es.esql;

import org.jspecify.annotations.NullMarked;
