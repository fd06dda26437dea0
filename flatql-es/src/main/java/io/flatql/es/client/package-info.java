/**
 * The only code that touches the user's Elasticsearch client. Read requests enter; the bytes of
 * replies, or failures that name their cause, leave. In between, requests are logged, retried and
 * cancelled, replies are counted against the memory budget, and large reads are bounded.
 */
@NullMarked
package io.flatql.es.client;

import org.jspecify.annotations.NullMarked;
