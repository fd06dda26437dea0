/** What writing a large join to files costs, beside only reading it. */
@NullMarked
package io.flatql.benchmarks.export;

import org.jspecify.annotations.NullMarked;
