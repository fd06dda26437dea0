/**
 * Turns an optimised plan into running operators. The order of fetches and joins, and what goes to
 * the sources, are settled here, from counts and from the rows that have already arrived.
 */
@NullMarked
package io.flatql.engine.run;

import org.jspecify.annotations.NullMarked;
