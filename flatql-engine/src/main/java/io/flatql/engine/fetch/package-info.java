/**
 * The facts by which a running statement orders and narrows its fetches: row counts, the rows and
 * keys already in hand, and whether sending those keys would pay.
 */
@NullMarked
package io.flatql.engine.fetch;

import org.jspecify.annotations.NullMarked;
