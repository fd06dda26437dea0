package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * PIVOT: a column for each aggregate and each combination of the axes' values.
 *
 * @param aggregates none for {@code count(*)}
 * @param groupBy none for all the columns that the axes and the aggregates do not read
 */
public record Pivot(
    SqlTable source,
    List<Pivot.Axis> axes,
    List<SelectItem> aggregates,
    List<SqlExpression> groupBy,
    Span span)
    implements QueryBody {
  /**
   * An expression, or a row of them, whose values become columns.
   *
   * @param values none if they are to be found in the data
   * @param query what yields the values, if they are given by a subquery
   */
  public record Axis(SqlExpression key, List<SelectItem> values, @Nullable SqlQuery query) {}
}
