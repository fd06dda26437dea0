/**
 * Rewrites a bound plan into one that means the same, has no correlation left, and has its
 * conditions as near to the tables as they can go. Choices that need counts are left to the engine.
 */
@NullMarked
package io.flatql.planner.optimize;

import org.jspecify.annotations.NullMarked;
