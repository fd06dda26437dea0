package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.typing.ListArguments;
import io.flatql.planner.bind.typing.TypeResolver;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.ListLambda;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.LambdaFunction;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/** Binds list_transform, list_filter and list_reduce. */
record LambdaBinder(SqlExpression.Call call, ExpressionBinder place) {
  Expr bind(LambdaFunction function) {
    List<SqlExpression> arguments = call.arguments();
    if (function != LambdaFunction.REDUCE || arguments.size() != 3) {
      BindErrors.checkArgumentCount(call, 2);
    }
    Expr list = ListArguments.toUnnest(place.bind(arguments.get(0)), place.binding());
    if (!(list.type() instanceof ListType type)) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          call.name() + " needs a LIST, and " + list + " is " + list.type());
    }
    if (function == LambdaFunction.REDUCE) {
      return reduce(list, type.element());
    }
    List<Symbol> parameters = parameters(type.element());
    return function == LambdaFunction.FILTER
        ? new ListLambda(
            ListLambda.Kind.FILTER,
            List.of(list),
            parameters,
            TypeResolver.condition(body(parameters)))
        : new ListLambda(ListLambda.Kind.TRANSFORM, List.of(list), parameters, body(parameters));
  }

  /** The value so far has one type throughout: that of the elements and the initial value. */
  private Expr reduce(Expr list, SqlType element) {
    if (call.arguments().size() == 2) {
      return reduce(List.of(list), element, element);
    }
    Expr initial = place.bind(call.arguments().get(2));
    SqlType type = Coercions.commonType(element, initial.type()).orElse(initial.type());
    return reduce(List.of(list, Coercions.cast(initial, type)), type, element);
  }

  private Expr reduce(List<Expr> operands, SqlType type, SqlType element) {
    List<Symbol> parameters = parameters(type, element);
    Expr body = Coercions.explicitCast(body(parameters), type, false);
    return new ListLambda(ListLambda.Kind.REDUCE, operands, parameters, body);
  }

  /** Parameters of these types, and one more for the position if the lambda names it. */
  private List<Symbol> parameters(SqlType... types) {
    List<Identifier> names = lambda().parameters();
    if (names.size() < types.length || names.size() > types.length + 1) {
      throw BindErrors.invalid(
          "The lambda of %s takes %s, and optionally the position"
              .formatted(call.name(), Nouns.counted(types.length, "parameter")),
          lambda().span());
    }
    if (names.stream().map(name -> Identifiers.folded(name.text())).distinct().count()
        < names.size()) {
      throw BindErrors.invalid("The parameters of a lambda need different names", lambda().span());
    }
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                place
                    .binding()
                    .lambdaParameter(
                        names.get(i).text(), i < types.length ? types[i] : ScalarType.BIGINT))
        .toList();
  }

  private Expr body(List<Symbol> parameters) {
    Expr body = place.insideLambda(parameters).bind(lambda().body());
    if (Exprs.isVolatile(body)) {
      throw BindErrors.unsupported("random() in a lambda", lambda().span());
    }
    return body;
  }

  private SqlExpression.Lambda lambda() {
    return (SqlExpression.Lambda) call.arguments().get(1);
  }
}
