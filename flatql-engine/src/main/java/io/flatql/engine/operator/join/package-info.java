/**
 * Joins: two inputs enter, and pairs of their rows leave. One side is indexed and the other probes
 * it; an ASOF join sorts both and merges them.
 */
@NullMarked
package io.flatql.engine.operator.join;

import org.jspecify.annotations.NullMarked;
