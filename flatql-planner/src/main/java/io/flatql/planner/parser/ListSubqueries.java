package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.ComparisonOperator;
import io.flatql.planner.syntax.SqlExpression.InList;
import io.flatql.planner.syntax.SqlExpression.NamedParameter;
import io.flatql.planner.syntax.SqlExpression.Not;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import io.flatql.planner.syntax.SqlExpression.PositionalParameter;
import io.flatql.planner.syntax.SqlExpression.Quantified;
import io.flatql.planner.syntax.SqlExpression.Row;
import io.flatql.planner.syntax.SqlExpression.StringLiteral;
import io.flatql.planner.syntax.SqlExpression.Subquery;
import io.flatql.planner.syntax.SqlQuery;
import java.util.List;

/** The forms that take either a list or a subquery: {@code IN}, {@code ANY} and {@code ALL}. */
final class ListSubqueries {
  private ListSubqueries() {}

  static SqlExpression in(List<SqlExpression> operands, Span span) {
    SqlExpression operand = operands.get(0);
    SqlExpression source = operands.get(1);
    if (source instanceof Subquery subquery) {
      return new Quantified(ComparisonOperator.EQUAL, false, operand, subquery.query(), span);
    } else if (source instanceof Row row) {
      if (row.values().isEmpty()) {
        throw SyntaxErrors.syntax(
            "IN needs at least one value; pass a collection for IN (?)", span);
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
    return new Quantified(operator, all, operand, SqlQuery.selecting(elements, null, span), span);
  }

  private static List<SqlExpression> knownValues(SqlExpression source) {
    if (source instanceof Call call && call.name().equals("list_value")) {
      return call.arguments();
    }
    return isParameter(source) ? List.of(source) : List.of();
  }

  private static boolean isLiteral(SqlExpression expression) {
    return expression instanceof NumberLiteral || expression instanceof StringLiteral;
  }

  private static boolean isParameter(SqlExpression expression) {
    return expression instanceof PositionalParameter || expression instanceof NamedParameter;
  }
}
