/** The Elasticsearch source: a client enters, and tables that the engine can read leave. */
@NullMarked
package io.flatql.es;

import org.jspecify.annotations.NullMarked;
