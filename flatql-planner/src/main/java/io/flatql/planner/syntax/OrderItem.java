package io.flatql.planner.syntax;

/**
 * A sort key.
 *
 * @param nullsFirst true only where {@code NULLS FIRST} is written: by default nulls sort last in
 *     both directions
 */
public record OrderItem(SqlExpression expression, boolean descending, boolean nullsFirst) {}
