/**
 * Turns the hits of a search reply into a batch, token by token, reading each value as
 * Elasticsearch indexed it.
 */
@NullMarked
package io.flatql.es.decode;

import org.jspecify.annotations.NullMarked;
