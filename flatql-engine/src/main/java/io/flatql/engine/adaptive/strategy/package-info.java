/** What a strategy is, and what it may ask of the planner. */
@NullMarked
package io.flatql.engine.adaptive.strategy;

import org.jspecify.annotations.NullMarked;
