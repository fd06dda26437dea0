/** Large statements in a JVM with a small heap: their answers, their time and their memory. */
@NullMarked
package io.flatql.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
