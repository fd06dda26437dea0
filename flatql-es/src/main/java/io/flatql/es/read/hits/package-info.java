/** Reads documents as the hits of searches, in any order or sorted. It works on every cluster. */
@NullMarked
package io.flatql.es.read.hits;

import org.jspecify.annotations.NullMarked;
