/** Times every feature through every interface, beside DuckDB and requests written by hand. */
@NullMarked
package io.flatql.benchmarks.sweep;

import org.jspecify.annotations.NullMarked;
