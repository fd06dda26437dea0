/** What every operator and source of one running statement shares: limits, memory, cancellation. */
@NullMarked
package io.flatql.engine.data.context;

import org.jspecify.annotations.NullMarked;
