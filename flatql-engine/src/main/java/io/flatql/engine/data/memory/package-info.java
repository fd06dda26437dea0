/** The memory budget that statements share, and what operators reserve from it. */
@NullMarked
package io.flatql.engine.data.memory;

import org.jspecify.annotations.NullMarked;
