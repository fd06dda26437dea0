package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.QueryTokens.Block;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.QueryBody.SetOperator;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Star;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlQuery.CommonTable;
import java.util.List;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;

/** Converts JSQLParser's reading of one query, as {@link QueryTokens} spelled it. */
final class QueryConverter {
  private final TokenStream stream;
  private final QueryTokens tokens;
  private final ExpressionConverter expressions;

  QueryConverter(TokenStream stream, QueryTokens tokens) {
    this.stream = stream;
    this.tokens = tokens;
    this.expressions = new ExpressionConverter(stream);
  }

  SqlQuery convert(List<CommonTable> with, Select select, Span span) {
    List<Select> operands =
        select instanceof SetOperationList list ? list.getSelects() : List.of(select);
    SqlQuery query =
        new SqlQuery(with, combine(operands), order(select), tokens.limit(), tokens.offset(), span);
    return query.body() instanceof SqlQuery inner ? merge(query, inner) : query;
  }

  /** In {@code (SELECT a FROM t) ORDER BY b}, the outer clauses belong to the inner query. */
  private static SqlQuery merge(SqlQuery outer, SqlQuery inner) {
    boolean innerCuts = inner.limit() != null || inner.offset() != null;
    boolean outerCuts = outer.limit() != null || outer.offset() != null;
    boolean outerOrders = !outer.orderBy().isEmpty();
    if ((!outer.with().isEmpty() && !inner.with().isEmpty())
        || (innerCuts && (outerCuts || outerOrders))) {
      return outer;
    }
    SqlQuery cutting = innerCuts ? inner : outer;
    return new SqlQuery(
        outer.with().isEmpty() ? inner.with() : outer.with(),
        inner.body(),
        outerOrders ? outer.orderBy() : inner.orderBy(),
        cutting.limit(),
        cutting.offset(),
        outer.span());
  }

  private List<OrderItem> order(Select select) {
    List<OrderItem> keys = expressions.orderItems(select.getOrderByElements());
    if (keys.size() != 1 || !GroupingSets.isAll(keys.get(0).expression())) {
      return keys;
    }
    OrderItem all = keys.get(0);
    return List.of(
        new OrderItem(Star.of(all.expression().span()), all.descending(), all.nullsFirst()));
  }

  /** JSQLParser lists the operands flat; {@code INTERSECT} binds tighter than the others. */
  private QueryBody combine(List<Select> operands) {
    List<Block> blocks = tokens.blocks();
    QueryBody combined = null;
    int next = 0;
    do {
      Block first = blocks.get(next);
      QueryBody term = body(operands.get(next++), first);
      while (next < blocks.size() && blocks.get(next).operator() == SetOperator.INTERSECT) {
        Block block = blocks.get(next);
        term = operation(term, block, body(operands.get(next++), block));
      }
      combined = combined == null ? term : operation(combined, first, term);
    } while (next < blocks.size());
    return combined;
  }

  private static QueryBody operation(QueryBody left, Block block, QueryBody right) {
    return new QueryBody.SetOperation(
        block.operator(),
        block.all(),
        block.byName(),
        unwrapped(left),
        unwrapped(right),
        Lexeme.cover(left.span(), right.span()));
  }

  private static QueryBody unwrapped(QueryBody body) {
    return body instanceof SqlQuery query
            && query.with().isEmpty()
            && query.orderBy().isEmpty()
            && query.limit() == null
            && query.offset() == null
        ? query.body()
        : body;
  }

  private QueryBody body(Select operand, Block block) {
    if (!(operand instanceof PlainSelect select)) {
      throw stream.misread();
    }
    if (select.getSelectItem(0).getExpression() instanceof Column column
        && stream.resolve(column.getColumnName()) instanceof Placeholder.Body leaf) {
      return leaf.body();
    }
    return new QueryBody.Select(
        select.getDistinct() != null,
        distinctOn(select),
        select.getSelectItems().stream()
            .map(item -> expressions.selectItem(item.getExpression(), item.getAlias()))
            .toList(),
        select.getFromItem() == null ? null : new FromConverter(stream).convert(select),
        expressions.optional(select.getWhere()),
        select.getGroupBy() == null
            ? null
            : GroupingSets.of(
                expressions.expressions(select.getGroupBy().getGroupByExpressionList())),
        expressions.optional(select.getHaving()),
        block.windows(),
        expressions.optional(select.getQualify()),
        block.span());
  }

  private List<SqlExpression> distinctOn(PlainSelect select) {
    if (select.getDistinct() == null || select.getDistinct().getOnSelectItems() == null) {
      return List.of();
    }
    return select.getDistinct().getOnSelectItems().stream()
        .map(key -> expressions.expression(key.getExpression()))
        .toList();
  }
}
