package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A lambda applied to the elements of a list. NULL for a NULL list.
 *
 * @param operands the list and, for REDUCE, the value to start from if there is one
 * @param parameters what the body calls the element and its position from 1; for REDUCE, the value
 *     so far comes before those. The position may be left out
 */
public record ListLambda(Kind kind, List<Expr> operands, List<Symbol> parameters, Expr body)
    implements Expr {
  /** What is done with the body's values. */
  public enum Kind {
    TRANSFORM,
    FILTER,
    REDUCE
  }

  /** The columns that the body reads from the list's own row. */
  public Set<Symbol> captured() {
    Set<Symbol> symbols = Exprs.symbols(body);
    parameters.forEach(symbols::remove);
    return symbols;
  }

  @Override
  public SqlType type() {
    return switch (kind) {
      case TRANSFORM -> new ListType(body.type());
      case FILTER -> operands.get(0).type();
      case REDUCE -> body.type();
    };
  }

  @Override
  public List<Expr> children() {
    return Items.concat(operands, captured());
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new ListLambda(kind, Items.map(operands, mapper), parameters, mapper.apply(body));
  }

  @Override
  public String toString() {
    return "list_%s(%s, lambda %s: %s%s)"
        .formatted(
            kind.name().toLowerCase(Locale.ROOT),
            operands.get(0),
            Items.join(parameters, ", "),
            body,
            operands.size() > 1 ? ", " + operands.get(1) : "");
  }
}
