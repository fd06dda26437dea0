package io.flatql.planner.catalog;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.type.StructType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The function registry. Names are in lower case. Resolving a call picks its signature, casts the
 * arguments to it, and otherwise throws a {@link QueryException} that lists the signatures.
 */
public interface Functions {
  /** The function with this name or alias. */
  Optional<FunctionDefinition> find(String name);

  Collection<String> names();

  /** A call of a scalar function or operator, or the expression that it stands for. */
  Expr scalar(String name, List<Expr> arguments);

  default Expr scalar(BuiltIn function, List<Expr> arguments) {
    return scalar(function.sqlName(), arguments);
  }

  /** A struct of the given type, with these values in its fields. */
  Expr struct(StructType type, List<Expr> fields);

  /** A plain call of an aggregate or window function. */
  AggregateCall aggregate(String name, List<Expr> arguments);

  default AggregateCall aggregate(BuiltIn function, List<Expr> arguments) {
    return aggregate(function.sqlName(), arguments);
  }

  /** The value of an expression that reads no column. */
  Literal evaluate(Expr constant);
}
