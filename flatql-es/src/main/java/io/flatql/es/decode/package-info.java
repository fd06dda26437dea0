/**
 * Turns a reply into a batch: the hits of a search, token by token, reading each value as
 * Elasticsearch indexed it, or the Arrow columns of an ES|QL page.
 */
@NullMarked
package io.flatql.es.decode;

import org.jspecify.annotations.NullMarked;
