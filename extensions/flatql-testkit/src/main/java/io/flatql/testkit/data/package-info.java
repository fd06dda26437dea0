/** Generated tables, which go into Elasticsearch and, to give reference answers, into DuckDB. */
@NullMarked
package io.flatql.testkit.data;

import org.jspecify.annotations.NullMarked;
