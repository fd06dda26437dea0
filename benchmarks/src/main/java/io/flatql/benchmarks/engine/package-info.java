/** JMH benchmarks of the engine's operators on in-memory tables, beside DuckDB. */
@NullMarked
package io.flatql.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
