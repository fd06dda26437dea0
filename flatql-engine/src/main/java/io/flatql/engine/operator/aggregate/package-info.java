/**
 * Aggregate functions and GROUP BY: rows enter, and one row per group leaves. What outgrows the
 * memory budget is spilled.
 */
@NullMarked
package io.flatql.engine.operator.aggregate;

import org.jspecify.annotations.NullMarked;
