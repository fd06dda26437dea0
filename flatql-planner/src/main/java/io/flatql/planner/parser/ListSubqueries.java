package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.ComparisonOperator;
import io.flatql.planner.syntax.SqlExpression.InList;
import io.flatql.planner.syntax.SqlExpression.Name;
import io.flatql.planner.syntax.SqlExpression.NamedParameter;
import io.flatql.planner.syntax.SqlExpression.Not;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import io.flatql.planner.syntax.SqlExpression.PositionalParameter;
import io.flatql.planner.syntax.SqlExpression.Quantified;
import io.flatql.planner.syntax.SqlExpression.Row;
import io.flatql.planner.syntax.SqlExpression.Star;
import io.flatql.planner.syntax.SqlExpression.StringLiteral;
import io.flatql.planner.syntax.SqlExpression.Subquery;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms that take either a list or a subquery: {@code IN}, {@code ANY}, {@code ARRAY}. */
final class ListSubqueries {
  private static final Identifier ELEMENT = Identifier.of("$element");

  private ListSubqueries() {}

  static SqlExpression in(List<SqlExpression> operands, Span span) {
    SqlExpression operand = operands.get(0);
    SqlExpression source = operands.get(1);
    if (source instanceof Subquery subquery) {
      return new Quantified(ComparisonOperator.EQUAL, false, operand, subquery.query(), span);
    } else if (source instanceof Row row) {
      if (row.values().isEmpty()) {
        throw Faults.syntax("IN needs at least one value; pass a collection for IN (?)", span);
      }
      return new InList(operand, row.values(), span);
    }
    // Unlike IN, contains() is false and not NULL for a list with a NULL.
    List<SqlExpression> values = knownValues(source);
    return isParameter(source)
            || (!values.isEmpty() && values.stream().allMatch(ListSubqueries::isLiteral))
        ? new InList(operand, values, span)
        : Call.of("contains", List.of(source, operand), span);
  }

  static SqlExpression quantified(
      ComparisonOperator operator, boolean all, List<SqlExpression> operands, Span span) {
    SqlExpression operand = operands.get(0);
    SqlExpression source = operands.get(1);
    if (source instanceof Subquery subquery) {
      return new Quantified(operator, all, operand, subquery.query(), span);
    }
    // An IN list can go to the cluster.
    List<SqlExpression> values = knownValues(source);
    if (!values.isEmpty()
        && operator == (all ? ComparisonOperator.NOT_EQUAL : ComparisonOperator.EQUAL)) {
      SqlExpression in = new InList(operand, values, span);
      return all ? new Not(in, span) : in;
    }
    SqlExpression elements = Call.of("unnest", List.of(source), source.span());
    return new Quantified(operator, all, operand, select(elements, null, span), span);
  }

  /** {@code ARRAY(query)}: the query's one column as a list, empty if there are no rows. */
  static SqlExpression collect(SqlQuery query, Span span) {
    if (query.body() instanceof QueryBody.Select select && select.items().size() > 1) {
      throw Faults.syntax("The query in ARRAY(...) must have one column", span);
    }
    SqlExpression element = new Name(List.of(ELEMENT), span);
    List<OrderItem> order = new ArrayList<>();
    for (OrderItem key : query.orderBy()) {
      if (!isTheColumn(key.expression(), query.body())) {
        throw Faults.unsupported(
            "ARRAY(query) ordered by another column", "use list(value ORDER BY key)", span);
      }
      order.add(new OrderItem(element, key.descending(), key.nullsFirst()));
    }
    SqlExpression list =
        new Call(
            "list", List.of(element), CallClauses.NONE.withDistinctAndOrder(false, order), span);
    SqlExpression orEmpty =
        Call.of("coalesce", List.of(list, Call.of("list_value", List.of(), span)), span);
    SqlTable rows =
        new SqlTable.Aliased(
            new SqlTable.Derived(query, span), Identifier.of("$array"), List.of(ELEMENT), span);
    return new Subquery(select(orEmpty, rows, span), span);
  }

  private static boolean isTheColumn(SqlExpression key, QueryBody body) {
    if (key instanceof Star || key instanceof NumberLiteral) {
      return true;
    }
    if (!(body instanceof QueryBody.Select select)) {
      return body instanceof QueryBody.SetOperation;
    }
    SelectItem item = select.items().get(0);
    String text = key.span().text();
    return text.equalsIgnoreCase(item.expression().span().text())
        || (item.alias() != null && text.equalsIgnoreCase(item.alias().text()));
  }

  private static List<SqlExpression> knownValues(SqlExpression source) {
    if (source instanceof Call call && call.name().equals("list_value")) {
      return call.arguments();
    }
    return isParameter(source) ? List.of(source) : List.of();
  }

  static boolean isLiteral(SqlExpression expression) {
    return expression instanceof NumberLiteral || expression instanceof StringLiteral;
  }

  private static boolean isParameter(SqlExpression expression) {
    return expression instanceof PositionalParameter || expression instanceof NamedParameter;
  }

  static SqlQuery select(SqlExpression item, @Nullable SqlTable from, Span span) {
    List<SelectItem> items = List.of(new SelectItem(item, null));
    return SqlQuery.of(
        new QueryBody.Select(
            false, List.of(), items, from, null, null, null, List.of(), null, span));
  }
}
