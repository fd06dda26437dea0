/**
 * Points in time: all that opens, renews and closes them. A table's name enters, and a snapshot
 * leaves at which any number of searches see the same documents.
 */
@NullMarked
package io.flatql.es.snapshot;

import org.jspecify.annotations.NullMarked;
