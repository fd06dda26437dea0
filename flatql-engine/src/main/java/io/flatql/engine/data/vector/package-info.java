/**
 * Immutable columnar batches in Arrow's layout: a validity bitmap, then values, or offsets and
 * data. A batch that is being worked on lives in Java arrays, which loop several times faster than
 * off-heap accessors and convert to and from Arrow buffers by bulk copies.
 */
@NullMarked
package io.flatql.engine.data.vector;

import org.jspecify.annotations.NullMarked;
