/** Rows at rest: batches enter a store, go to disk if memory runs short, and leave as they came. */
@NullMarked
package io.flatql.engine.operator.spill;

import org.jspecify.annotations.NullMarked;
