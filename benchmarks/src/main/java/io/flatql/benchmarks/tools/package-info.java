/** What each interface adds to the time of a statement. A real node enters; JMH's figures leave. */
@NullMarked
package io.flatql.benchmarks.tools;

import org.jspecify.annotations.NullMarked;
