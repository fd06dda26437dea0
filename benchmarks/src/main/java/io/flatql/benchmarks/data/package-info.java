/** The data of the benchmarks. A size, a seed and a variant enter; loaded indices leave. */
@NullMarked
package io.flatql.benchmarks.data;

import org.jspecify.annotations.NullMarked;
