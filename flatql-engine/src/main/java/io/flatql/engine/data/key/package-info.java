/**
 * The one notion of equal keys, for joining, grouping and partitioning: key columns enter, and
 * hashes or dense ids leave.
 */
@NullMarked
package io.flatql.engine.data.key;

import org.jspecify.annotations.NullMarked;
