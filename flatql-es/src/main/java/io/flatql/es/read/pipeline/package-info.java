/**
 * Runs a pipeline of filters, aggregates and a top-N as one query of ES|QL. The query carries its
 * own guards, and the read gives up if one of them fires.
 */
@NullMarked
package io.flatql.es.read.pipeline;

import org.jspecify.annotations.NullMarked;
