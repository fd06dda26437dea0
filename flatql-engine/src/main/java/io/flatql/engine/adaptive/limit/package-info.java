/**
 * Strategies for ORDER BY and LIMIT. Tied rows come in one order whatever the limit: the source's,
 * where it can sort the table that the order starts with, and otherwise that of the rows' values.
 */
@NullMarked
package io.flatql.engine.adaptive.limit;

import org.jspecify.annotations.NullMarked;
