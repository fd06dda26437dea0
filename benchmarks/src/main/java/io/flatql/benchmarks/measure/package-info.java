/** What all benchmarks share: their options, the check of their answers, and their tables. */
@NullMarked
package io.flatql.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
