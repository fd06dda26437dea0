package io.flatql.engine.expression.esql;

import static io.flatql.engine.expression.esql.EsqlValues.require;

import io.flatql.planner.collect.Items;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.Function;

/** Translates expressions to ES|QL. Each call is translated by the form that its handle has. */
public final class EsqlTranslator {
  private final Function<Symbol, EsqlExpr> columns;

  /** The function gives each column as {@link EsqlValues} says that ES|QL holds its type. */
  public EsqlTranslator(Function<Symbol, EsqlExpr> columns) {
    this.columns = columns;
  }

  /**
   * The expression in ES|QL.
   *
   * @throws UntranslatableException if ES|QL could give another value without a warning
   */
  public EsqlExpr translate(Expr expr) {
    if (expr instanceof Symbol column) {
      return columns.apply(column);
    } else if (expr instanceof Literal literal) {
      return EsqlValues.literal(literal);
    } else if (expr instanceof Call call) {
      return call.handle().esqlForm().translate(call, i -> translate(call.arguments().get(i)));
    } else if (expr instanceof Cast cast) {
      return CastForms.translate(cast, translate(cast.operand()));
    } else if (expr instanceof Comparison comparison) {
      return compare(comparison);
    } else if (expr instanceof InList list) {
      return lookUp(list);
    } else if (expr instanceof IsNull test) {
      return translate(test.operand()).isNull();
    } else if (expr instanceof Not not) {
      return new EsqlExpr.Negation(translate(not.operand())).shielded();
    } else if (expr instanceof And || expr instanceof Or) {
      return EsqlExpr.junction(expr instanceof And ? "AND" : "OR", operands(expr)).shielded();
    } else if (expr instanceof Case || expr instanceof Coalesce) {
      return new EsqlExpr.Invocation(expr instanceof Case ? "CASE" : "COALESCE", operands(expr));
    }
    throw UntranslatableException.of(expr);
  }

  private List<EsqlExpr> operands(Expr expr) {
    return Items.map(expr.children(), this::translate);
  }

  private EsqlExpr compare(Comparison comparison) {
    EsqlExpr left = compared(comparison.left());
    EsqlExpr right = compared(comparison.right());
    return switch (comparison.operator()) {
      case EQUAL -> left.compare("==", right);
      case NOT_EQUAL -> left.compare("!=", right);
      case NOT_DISTINCT ->
          left.compare("==", right).orElse(left.isNull().compare("==", right.isNull()));
      case DISTINCT ->
          left.compare("!=", right).orElse(left.isNull().compare("!=", right.isNull()));
      case LESS -> left.compare("<", right);
      case LESS_OR_EQUAL -> left.compare("<=", right);
      case GREATER -> left.compare(">", right);
      case GREATER_OR_EQUAL -> left.compare(">=", right);
    };
  }

  /**
   * ES|QL does not order booleans. A conversion keeps it from moving arithmetic to the other side
   * of a comparison, where an overflow would go unnoticed.
   */
  private EsqlExpr compared(Expr operand) {
    EsqlExpr value = translate(operand);
    if (operand.type() == ScalarType.BOOLEAN) {
      return EsqlValues.as(ScalarType.INTEGER, value);
    }
    return value instanceof EsqlExpr.Infix ? EsqlValues.as(operand.type(), value) : value;
  }

  private EsqlExpr lookUp(InList list) {
    SqlType type = list.operand().type();
    List<Expr> candidates = list.candidates();
    require(
        !candidates.isEmpty()
            && candidates.stream().allMatch(each -> each instanceof Literal one && !one.isNull()),
        list);
    Function<Expr, EsqlExpr> key = each -> EsqlValues.asKey(type, compared(each));
    return new EsqlExpr.Membership(key.apply(list.operand()), Items.map(candidates, key))
        .shielded();
  }
}
