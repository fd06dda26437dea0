/**
 * Window functions: rows enter, and leave sorted, with one more column per function. The sorted
 * rows are cut into segments of whole partitions, which may lie on disk, and each function reads
 * the part of a segment that its frames reach.
 */
@NullMarked
package io.flatql.engine.operator.window;

import org.jspecify.annotations.NullMarked;
