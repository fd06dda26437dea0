/**
 * Splits an aggregate into a partial step and a final one. The partial step can then go to a
 * source, below joins or into the branches of a union, or serve several grouping sets.
 */
@NullMarked
package io.flatql.planner.aggregate;

import org.jspecify.annotations.NullMarked;
