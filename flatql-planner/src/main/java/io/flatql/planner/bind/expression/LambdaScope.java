package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.syntax.Identifiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The parameters of the lambdas that stand round a place, by their names in lower case. */
record LambdaScope(Map<String, LambdaScope.Parameter> parameters) {
  static final LambdaScope NONE = new LambdaScope(Map.of());

  /** A parameter is out of reach of what is computed before the lambda runs. */
  record Parameter(Symbol symbol, boolean isReachable) {}

  LambdaScope with(List<Symbol> inner) {
    Map<String, Parameter> all = new HashMap<>(parameters);
    inner.forEach(
        symbol -> all.put(Identifiers.folded(symbol.name()), new Parameter(symbol, true)));
    return new LambdaScope(all);
  }

  /** This scope as an aggregate, window function, UNNEST or subquery in the lambda sees it. */
  LambdaScope outOfReach() {
    Map<String, Parameter> all = new HashMap<>(parameters);
    all.replaceAll((name, parameter) -> new Parameter(parameter.symbol(), false));
    return new LambdaScope(all);
  }

  Optional<Expr> find(String name) {
    Parameter parameter = parameters.get(Identifiers.folded(name));
    if (parameter != null && !parameter.isReachable()) {
      throw BindErrors.invalid(
          "An aggregate, window function, UNNEST or subquery cannot read the lambda's parameter "
              + name,
          Span.NONE);
    }
    return Optional.ofNullable(parameter).map(Parameter::symbol);
  }
}
