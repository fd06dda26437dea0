/** Spark over FlatQL, beside Spark over elasticsearch-hadoop. */
@NullMarked
package io.flatql.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
