package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * A scalar function or operator under its canonical name, such as {@code lower} or {@code +}.
 * Pattern matching is {@code like(text, pattern[, escape])} and {@code ilike}.
 */
public record Call(String name, List<Expr> arguments, SqlType type) implements Expr {
  @Override
  public List<Expr> children() {
    return arguments;
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Call(name, Items.map(arguments, mapper), type);
  }

  @Override
  public String toString() {
    if (arguments.size() == 2 && (name.equals("like") || name.equals("ilike"))) {
      return Items.join(arguments, " " + name.toUpperCase(Locale.ROOT) + " ");
    }
    if (arguments.size() == 2 && !Character.isLetter(name.charAt(0))) {
      return "(" + Items.join(arguments, " " + name + " ") + ")";
    }
    return name + "(" + Items.join(arguments, ", ") + ")";
  }
}
