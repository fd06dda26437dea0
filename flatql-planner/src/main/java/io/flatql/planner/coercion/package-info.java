/**
 * The rules by which one type becomes another: expressions enter, and leave with the casts that
 * make their types agree.
 */
@NullMarked
package io.flatql.planner.coercion;

import org.jspecify.annotations.NullMarked;
