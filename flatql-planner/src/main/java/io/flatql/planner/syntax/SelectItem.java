package io.flatql.planner.syntax;

import org.jspecify.annotations.Nullable;

/** An entry of a select list; its expression may be a {@link SqlExpression.Star}. */
public record SelectItem(SqlExpression expression, @Nullable Identifier alias) {}
