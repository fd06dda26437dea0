/**
 * Cuts a statement by the rows of one table. An optimised plan enters, and either the shares that
 * together give its rows leave, or the reason why there are none.
 */
@NullMarked
package io.flatql.engine.split;

import org.jspecify.annotations.NullMarked;
