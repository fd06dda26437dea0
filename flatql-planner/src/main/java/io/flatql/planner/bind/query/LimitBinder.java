package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.step.WindowCalls;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.type.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds LIMIT and OFFSET, and puts the rows in their order. */
final class LimitBinder {
  private LimitBinder() {}

  static BoundQuery bind(OrderedQuery ordered, SqlQuery query, Environment environment) {
    BoundQuery rows = ordered.rows();
    if (query.limit() == null && query.offset() == null) {
      return rows.withPlan(ordered.sorted(rows.plan()));
    }
    QueryBlock block = new QueryBlock(environment, Scope.EMPTY);
    Expr count = amount(query.limit(), Limit.ALL, block);
    Expr offset = amount(query.offset(), 0, block);
    if (count instanceof Literal limit
        && limit.value() instanceof Long kept
        && offset instanceof Literal start
        && start.value() instanceof Long skipped) {
      return rows.withPlan(new Limit(ordered.sorted(rows.plan()), kept, skipped));
    }
    return rows.withPlan(ordered.sorted(byRowNumber(ordered, count, offset, block)));
  }

  /** A constant where possible. NULL means the same as leaving the clause out. */
  private static Expr amount(@Nullable SqlExpression written, long absent, QueryBlock block) {
    if (written == null) {
      return Literal.of(absent);
    }
    return BindErrors.at(
        written.span(),
        () -> {
          Expr value =
              Coercions.explicitCast(
                  block.in(ClauseKind.LIMIT).bind(written), ScalarType.BIGINT, false);
          Expr amount = new Coalesce(List.of(value, Literal.of(absent)));
          if (!Exprs.symbols(value).isEmpty()) {
            return amount;
          }
          Literal constant =
              value instanceof Literal literal && !literal.isNull()
                  ? literal
                  : block.environment.binding().functions.evaluate(amount);
          if (constant.value() instanceof Long number && number < 0) {
            throw BindErrors.invalid("LIMIT and OFFSET cannot be negative", written.span());
          }
          return constant;
        });
  }

  /** Cuts by amounts that come from a subquery or an outer row. */
  private static PlanNode byRowNumber(
      OrderedQuery ordered, Expr count, Expr offset, QueryBlock block) {
    Symbol number = WindowCalls.rowNumber();
    PlanBuilder pipeline =
        block.pipeline(
            WindowCalls.numbering(
                ordered.rows().plan(),
                List.of(),
                ordered.order(),
                number,
                block.environment.binding()));
    Expr afterOffset = block.environment.binding().call(BuiltIn.MINUS, number, offset);
    pipeline.filter(
        Exprs.and(
            new Comparison(Comparison.Operator.GREATER, number, offset),
            new Comparison(Comparison.Operator.LESS_OR_EQUAL, afterOffset, count)));
    return pipeline.plan();
  }
}
