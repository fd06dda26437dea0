/**
 * A real Elasticsearch for tests, demos and benchmarks. Mappings and documents go in; a client of a
 * running cluster comes out. Start with {@link io.flatql.testkit.TestCluster}.
 */
@NullMarked
package io.flatql.testkit;

import org.jspecify.annotations.NullMarked;
