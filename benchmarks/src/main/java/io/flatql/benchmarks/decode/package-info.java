/** The cost of turning search replies into vectors, with no cluster involved. */
@NullMarked
package io.flatql.benchmarks.decode;

import org.jspecify.annotations.NullMarked;
