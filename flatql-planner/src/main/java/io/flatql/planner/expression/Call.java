package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * A call of a scalar function or operator. Pattern matching is {@code like(text, pattern[,
 * escape])} and {@code ilike}.
 */
public record Call(FunctionHandle handle, List<Expr> arguments, SqlType type) implements Expr {
  public boolean is(BuiltIn function) {
    return handle.builtIn() == function;
  }

  public boolean has(Trait trait) {
    return handle.has(trait);
  }

  /** How the result follows the argument at this position. */
  public Monotonicity monotonicity(int position) {
    return handle.monotonicity(arguments, position);
  }

  @Override
  public List<Expr> children() {
    return arguments;
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Call(handle, Items.map(arguments, mapper), type);
  }

  @Override
  public String toString() {
    String name = handle.name();
    if (arguments.size() == 2 && (is(BuiltIn.LIKE) || is(BuiltIn.ILIKE))) {
      return Items.join(arguments, " " + name.toUpperCase(Locale.ROOT) + " ");
    }
    if (name.startsWith("[")) {
      return arguments.get(0) + "[" + Items.join(arguments.subList(1, arguments.size()), ":") + "]";
    }
    if (arguments.size() == 2 && !Character.isLetter(name.charAt(0))) {
      return "(" + Items.join(arguments, " " + name + " ") + ")";
    }
    return name + "(" + Items.join(arguments, ", ") + ")";
  }
}
