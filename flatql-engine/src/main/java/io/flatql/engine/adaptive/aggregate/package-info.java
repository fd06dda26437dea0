/** Strategies for aggregates: what a source sums up, and what the engine finishes. */
@NullMarked
package io.flatql.engine.adaptive.aggregate;

import org.jspecify.annotations.NullMarked;
