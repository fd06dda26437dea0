package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An expression that applies monotone functions to one column, one after another, such as {@code
 * floor(x / 100) - 1}. It is NULL just where the column is.
 *
 * @param links the functions, from the innermost. Each reads the one before it, or the column.
 */
public record MonotoneChain(Symbol column, List<Expr> links, Monotonicity direction) {

  public static Optional<MonotoneChain> of(Expr expr) {
    if (expr instanceof Symbol column) {
      return Optional.of(new MonotoneChain(column, List.of(), Monotonicity.INCREASING));
    }
    if (expr instanceof Cast cast && keepsOrder(cast)) {
      return of(cast.operand()).map(inner -> inner.then(cast, Monotonicity.INCREASING));
    }
    if (expr instanceof Call call) {
      for (int i = 0; i < call.arguments().size(); i++) {
        Monotonicity direction = call.monotonicity(i);
        if (direction != Monotonicity.NONE && !(call.arguments().get(i) instanceof Literal)) {
          return of(call.arguments().get(i)).map(inner -> inner.then(call, direction));
        }
      }
    }
    return Optional.empty();
  }

  /** The chain that an expression applies to one of its parts, for which a new column stands. */
  public static Optional<MonotoneChain> over(Expr part, Expr whole) {
    Symbol column = new Symbol("part", part.type());
    return of(Exprs.replace(whole, Map.of(part, column)))
        .filter(chain -> chain.column().equals(column));
  }

  /** The order of the column that comes nearest to an order of the chain. */
  public SortKey orderOfColumn(SortKey key) {
    return new SortKey(
        column, key.descending() != (direction == Monotonicity.DECREASING), key.nullsFirst());
  }

  private MonotoneChain then(Expr link, Monotonicity own) {
    return new MonotoneChain(column, Items.concat(links, List.of(link)), own.after(direction));
  }

  private static boolean keepsOrder(Cast cast) {
    SqlType from = cast.operand().type();
    return cast.onFailure() != Cast.OnFailure.NULL
        && ((from.isNumeric() && cast.type().isNumeric()) || (isTime(from) && isTime(cast.type())));
  }

  private static boolean isTime(SqlType type) {
    return type.isTimestamp() || type == ScalarType.DATE;
  }
}
