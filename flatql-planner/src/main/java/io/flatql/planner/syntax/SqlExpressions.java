package io.flatql.planner.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Takes the syntax of expressions apart. */
public final class SqlExpressions {
  private SqlExpressions() {}

  /** The expressions directly inside one. A subquery's and a call's clauses are not among them. */
  public static List<SqlExpression> operands(SqlExpression expression) {
    if (expression instanceof SqlExpression.Call call) {
      return call.arguments();
    } else if (expression instanceof SqlExpression.And and) {
      return and.operands();
    } else if (expression instanceof SqlExpression.Or or) {
      return or.operands();
    } else if (expression instanceof SqlExpression.Not not) {
      return List.of(not.operand());
    } else if (expression instanceof SqlExpression.Comparison comparison) {
      return List.of(comparison.left(), comparison.right());
    } else if (expression instanceof SqlExpression.IsNull test) {
      return List.of(test.operand());
    } else if (expression instanceof SqlExpression.Between between) {
      return List.of(between.operand(), between.low(), between.high());
    } else if (expression instanceof SqlExpression.Like like) {
      return Stream.concat(
              Stream.of(like.operand(), like.pattern()), Stream.ofNullable(like.escape()))
          .toList();
    } else if (expression instanceof SqlExpression.InList in) {
      return Stream.concat(Stream.of(in.operand()), in.values().stream()).toList();
    } else if (expression instanceof SqlExpression.Quantified quantified) {
      return List.of(quantified.operand());
    } else if (expression instanceof SqlExpression.Case conditional) {
      return operandsOf(conditional);
    } else if (expression instanceof SqlExpression.Cast cast) {
      return List.of(cast.operand());
    } else if (expression instanceof SqlExpression.Row row) {
      return row.values();
    } else if (expression instanceof SqlExpression.Struct struct) {
      return struct.values();
    }
    return expression instanceof SqlExpression.Field field ? List.of(field.operand()) : List.of();
  }

  private static List<SqlExpression> operandsOf(SqlExpression.Case conditional) {
    List<SqlExpression> operands = new ArrayList<>();
    Stream.ofNullable(conditional.operand()).forEach(operands::add);
    for (SqlExpression.When branch : conditional.branches()) {
      operands.add(branch.condition());
      operands.add(branch.result());
    }
    Stream.ofNullable(conditional.otherwise()).forEach(operands::add);
    return operands;
  }
}
