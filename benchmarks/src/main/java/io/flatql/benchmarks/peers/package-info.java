/** The same workloads through FlatQL, Trino, ES|QL and hand-written requests, side by side. */
@NullMarked
package io.flatql.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
