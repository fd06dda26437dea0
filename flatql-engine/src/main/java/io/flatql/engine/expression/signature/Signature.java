package io.flatql.engine.expression.signature;

import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that one overload of a function takes, and the type that it gives.
 *
 * @param variadic whether the last parameter may be repeated
 * @param resultLabel the result type as the manual names it
 * @param result the result type, given the arguments after their casts
 */
public record Signature(
    List<Parameter> parameters,
    boolean variadic,
    String resultLabel,
    Function<List<Expr>, SqlType> result) {

  /** The first half of a signature. */
  public record Parameters(List<Parameter> list, boolean variadic) {
    public Parameters and(SqlType... types) {
      return and(Items.map(List.of(types), Parameter::of).toArray(new Parameter[0]));
    }

    public Parameters and(Parameter... parameters) {
      return new Parameters(Items.concat(list, List.of(parameters)), false);
    }

    /** Lets the last parameter be repeated. */
    public Parameters repeated() {
      return new Parameters(list, true);
    }

    public Signature returns(SqlType type) {
      return returns(type.toString(), arguments -> type);
    }

    public Signature returns(String label, Function<List<Expr>, SqlType> result) {
      return new Signature(list, variadic, label, result);
    }

    /** The result has the type of the argument at this position. */
    public Signature returnsTypeOf(int position) {
      return returns(list.get(position).toString(), arguments -> arguments.get(position).type());
    }
  }

  public static Parameters none() {
    return new Parameters(List.of(), false);
  }

  public static Parameters of(SqlType... types) {
    return none().and(types);
  }

  public static Parameters of(Parameter... parameters) {
    return none().and(parameters);
  }

  /** The signature as the manual and error messages show it. */
  String describe(String name) {
    String rest = variadic ? ", ..." : "";
    return name + "(" + Items.join(parameters, ", ") + rest + ") -> " + resultLabel;
  }

  Parameter parameter(int position) {
    return parameters.get(Math.min(position, parameters.size() - 1));
  }

  boolean hasParameter(int position) {
    return variadic || position < parameters.size();
  }

  boolean takes(int argumentCount) {
    return variadic ? argumentCount >= parameters.size() : argumentCount == parameters.size();
  }

  /** The types that the arguments must be cast to, or null if they do not match. */
  @Nullable List<SqlType> match(List<Expr> arguments) {
    if (!takes(arguments.size())) {
      return null;
    }
    List<SqlType> types = new ArrayList<>(arguments.size());
    List<Expr> elements = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      SqlType type = parameter(i).accept(arguments.get(i));
      if (type == null) {
        return null;
      }
      types.add(type);
      if (parameter(i) == TypeFamily.ELEMENT) {
        elements.add(arguments.get(i));
      } else if (parameter(i) == TypeFamily.ELEMENTS) {
        elements.add(Literal.nullOf(((ListType) type).element()));
      }
    }
    return elements.isEmpty() ? types : withElement(types, elements);
  }

  private @Nullable List<SqlType> withElement(List<SqlType> types, List<Expr> elements) {
    SqlType element = Coercions.commonType(elements).orElse(null);
    if (element == null) {
      return null;
    }
    for (int i = 0; i < types.size(); i++) {
      if (parameter(i) == TypeFamily.ELEMENT) {
        types.set(i, element);
      } else if (parameter(i) == TypeFamily.ELEMENTS) {
        types.set(i, new ListType(element));
      }
    }
    return types;
  }
}
