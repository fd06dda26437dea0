package io.flatql.planner.bind.query;

import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells which columns the expressions of a PIVOT or UNPIVOT name, and which they leave. */
final class ColumnReferences {
  private ColumnReferences() {}

  static SqlExpression to(String column) {
    return new SqlExpression.Name(List.of(Identifier.of(column)), Span.NONE);
  }

  static Stream<ScopeColumn> in(SqlExpression expression, Scope scope) {
    if (expression instanceof SqlExpression.Name name) {
      // What follows the column's name may be a field of it.
      List<Identifier> parts = name.parts();
      return IntStream.range(0, parts.size())
          .mapToObj(dropped -> scope.find(parts.subList(0, parts.size() - dropped)))
          .flatMap(Optional::stream)
          .limit(1);
    }
    List<SqlExpression> parts = new ArrayList<>(SqlExpressions.operands(expression));
    if (expression instanceof SqlExpression.Lambda lambda) {
      return in(lambda.body(), scope)
          .filter(
              column ->
                  lambda.parameters().stream()
                      .noneMatch(parameter -> parameter.text().equalsIgnoreCase(column.name())));
    } else if (expression instanceof SqlExpression.Call call) {
      Stream.ofNullable(call.clauses().filter()).forEach(parts::add);
      Items.concat(call.clauses().orderBy(), call.clauses().withinGroup())
          .forEach(key -> parts.add(key.expression()));
    }
    return parts.stream().flatMap(part -> in(part, scope));
  }

  /** The columns of {@code *} that none of the expressions names. */
  static List<SqlExpression> othersThan(List<SqlExpression> expressions, Scope scope) {
    Set<ScopeColumn> named =
        expressions.stream()
            .flatMap(expression -> in(expression, scope))
            .collect(Collectors.toSet());
    return scope.columns().stream()
        .filter(column -> !named.contains(column))
        .map(column -> to(column.name()))
        .toList();
  }

  /** The members of a row, or else the expression alone. */
  static List<SqlExpression> members(SqlExpression expression) {
    return expression instanceof SqlExpression.Row row ? row.values() : List.of(expression);
  }
}
