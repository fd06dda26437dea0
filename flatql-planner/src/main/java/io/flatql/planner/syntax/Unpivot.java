package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;

/**
 * UNPIVOT: a row for each of some columns, with its name and its value.
 *
 * @param columns each is an expression, a star, or a row with one member for each of {@code values}
 * @param name the result column that holds the names
 * @param values the result columns that hold the values
 */
public record Unpivot(
    SqlTable source,
    List<SelectItem> columns,
    Identifier name,
    List<Identifier> values,
    boolean includesNulls,
    Span span)
    implements QueryBody {}
