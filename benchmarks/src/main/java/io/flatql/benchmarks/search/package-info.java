/** A search endpoint through FlatQL, beside the requests that an expert would write for it. */
@NullMarked
package io.flatql.benchmarks.search;

import org.jspecify.annotations.NullMarked;
