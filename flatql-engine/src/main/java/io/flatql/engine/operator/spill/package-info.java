/**
 * Rows at rest: batches enter a store, move off the heap and then to disk as memory runs short, and
 * leave as they came.
 */
@NullMarked
package io.flatql.engine.operator.spill;

import org.jspecify.annotations.NullMarked;
