/**
 * Aggregate functions and GROUP BY: rows enter, and one row per group leaves. What outgrows the
 * memory budget is spilled.
 */
@NullMarked
package io.flatql.engine.aggregate;

import org.jspecify.annotations.NullMarked;
