package io.flatql.es.pushdown;

import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Comparison.Operator;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Restates the order of two rows, as in the keyset {@code (price, id) > (?, ?)}, by their members.
 * Within a row, NULL is a value that comes after all others.
 */
final class RowComparisons {
  private RowComparisons() {}

  /** The comparison itself, unless it orders a row of expressions and a constant. */
  static Expr byMembers(Comparison comparison) {
    List<Expr> members = members(comparison.left());
    Operator operator = comparison.operator();
    boolean isAfter = operator == Operator.GREATER || operator == Operator.GREATER_OR_EQUAL;
    if (members.isEmpty()
        || !(isAfter || operator == Operator.LESS || operator == Operator.LESS_OR_EQUAL)
        || !(comparison.right() instanceof Literal row
            && row.value() instanceof Map<?, ?> values)) {
      return comparison;
    }
    List<Expr> options = new ArrayList<>();
    List<Expr> ties = new ArrayList<>();
    for (Object value : values.values()) {
      Expr member = members.get(ties.size());
      Literal bound = new Literal(value, member.type());
      options.add(
          new And(
              Items.concat(ties, List.of(isAfter ? after(member, bound) : before(member, bound)))));
      ties.add(Comparison.notDistinct(member, bound));
    }
    if (operator == Operator.GREATER_OR_EQUAL || operator == Operator.LESS_OR_EQUAL) {
      options.add(new And(ties));
    }
    return new Or(options);
  }

  private static Expr after(Expr member, Literal bound) {
    return bound.isNull()
        ? Literal.FALSE
        : Exprs.or(List.of(new Comparison(Operator.GREATER, member, bound), new IsNull(member)));
  }

  private static Expr before(Expr member, Literal bound) {
    Expr isPresent = new Not(new IsNull(member));
    return bound.isNull()
        ? isPresent
        : Exprs.and(isPresent, new Comparison(Operator.LESS, member, bound));
  }

  private static List<Expr> members(Expr row) {
    if (row instanceof Cast cast
        && cast.onFailure() != Cast.OnFailure.NULL
        && cast.type() instanceof StructType type) {
      List<Expr> members = members(cast.operand());
      return IntStream.range(0, members.size())
          .mapToObj(i -> Coercions.cast(members.get(i), type.fields().get(i).type()))
          .toList();
    }
    return row instanceof Call call && call.is(BuiltIn.ROW) ? call.arguments() : List.of();
  }
}
