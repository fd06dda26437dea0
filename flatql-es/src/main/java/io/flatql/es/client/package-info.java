/**
 * The only code that touches the user's Elasticsearch client. Read requests enter; the bytes of
 * replies, or failures that name their cause, leave. In between, requests are bounded, shared
 * fairly between statements, retried and cancelled.
 */
@NullMarked
package io.flatql.es.client;

import org.jspecify.annotations.NullMarked;
