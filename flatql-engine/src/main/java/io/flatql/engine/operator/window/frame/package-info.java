/**
 * Indexes of rows in memory that aggregate any frame of them without visiting all of its rows:
 * frames enter, and one value per frame leaves.
 */
@NullMarked
package io.flatql.engine.operator.window.frame;

import org.jspecify.annotations.NullMarked;
