package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code [WITH ...] body [ORDER BY ...] [LIMIT ...] [OFFSET ...]}. A query is itself a body only
 * where it stands in parentheses with clauses of its own that could not be merged with the outer
 * ones.
 *
 * @param orderBy {@code ORDER BY ALL} is a lone item whose expression is a bare star
 * @param limit also stands for {@code FETCH FIRST} and {@code TOP}; null for {@code LIMIT ALL}
 */
public record SqlQuery(
    List<CommonTable> with,
    QueryBody body,
    List<OrderItem> orderBy,
    @Nullable SqlExpression limit,
    @Nullable SqlExpression offset,
    Span span)
    implements SqlStatement, QueryBody {

  public SqlQuery {
    with = List.copyOf(with);
    orderBy = List.copyOf(orderBy);
  }

  /** The body as a query, with no further clauses. */
  public static SqlQuery of(QueryBody body) {
    return body instanceof SqlQuery query
        ? query
        : new SqlQuery(List.of(), body, List.of(), null, null, body.span());
  }

  /**
   * One entry of a {@code WITH} clause.
   *
   * @param recursive whether the clause says {@code RECURSIVE}; the entry may still not name itself
   */
  public record CommonTable(
      Identifier name, List<Identifier> columns, SqlQuery query, boolean recursive) {
    public CommonTable {
      columns = List.copyOf(columns);
    }
  }

  /** A query of one item and no clause but FROM. */
  public static SqlQuery selecting(SqlExpression item, @Nullable SqlTable from, Span span) {
    return of(QueryBody.Select.of(List.of(new SelectItem(item, null)), from, null, span));
  }
}
