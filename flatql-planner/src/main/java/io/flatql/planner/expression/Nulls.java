package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.StructType;
import java.util.List;
import java.util.stream.Stream;

/** Says when an expression is NULL, in terms of its columns where that can be known. */
public final class Nulls {
  private Nulls() {}

  /** A condition, itself never NULL, that holds where the value is not NULL. */
  public static Expr notNull(Expr value) {
    if (value instanceof Literal literal) {
      return literal.isNull() ? Literal.FALSE : Literal.TRUE;
    } else if (value instanceof IsNull) {
      return Literal.TRUE;
    } else if (isNullOnlyWithAnOperand(value)) {
      return Exprs.and(Items.map(value.children(), Nulls::notNull));
    } else if (value instanceof Case choice
        && Stream.concat(
                choice.branches().stream().map(Case.When::result), Stream.of(choice.otherwise()))
            .allMatch(result -> notNull(result).equals(Literal.TRUE))) {
      return Literal.TRUE;
    } else if (value instanceof Coalesce
        && notNull(value.children().get(value.children().size() - 1)).equals(Literal.TRUE)) {
      return Literal.TRUE;
    }
    return new Not(new IsNull(value));
  }

  /** A condition that holds where the given one is FALSE or NULL. */
  public static Expr notTrue(Expr condition) {
    if (condition instanceof And) {
      return Exprs.or(Items.map(condition.children(), Nulls::notTrue));
    } else if (condition instanceof Or) {
      return Exprs.and(Items.map(condition.children(), Nulls::notTrue));
    }
    return Exprs.or(List.of(negation(condition), negation(notNull(condition))));
  }

  /** NOT, without a double negation. */
  public static Expr negation(Expr condition) {
    if (condition instanceof Literal literal && literal.value() instanceof Boolean holds) {
      return holds ? Literal.FALSE : Literal.TRUE;
    } else if (condition instanceof And) {
      return Exprs.or(Items.map(condition.children(), Nulls::negation));
    } else if (condition instanceof Comparison test) {
      return new Comparison(test.operator().negated(), test.left(), test.right());
    }
    return condition instanceof Not not ? not.operand() : new Not(condition);
  }

  /** Whether the value is NULL in a row whose columns all are. */
  public static boolean isNullWithItsColumns(Expr value) {
    boolean isStrict =
        isNullOnlyWithAnOperand(value)
            || value instanceof Cast
            || (value instanceof Call call && call.has(Trait.STRICT));
    return value instanceof Symbol
        || (isStrict && value.children().stream().anyMatch(Nulls::isNullWithItsColumns));
  }

  /** Whether the value is NULL if one of its operands is, and only then. */
  private static boolean isNullOnlyWithAnOperand(Expr value) {
    if (value instanceof Call call) {
      return call.has(Trait.STRICT)
          && switch (call.handle().builtIn()) {
            case PLUS, MINUS, TIMES, LIKE, ILIKE, STARTS_WITH, ENDS_WITH, LENGTH, DATE_TRUNC ->
                true;
            case DIVIDE ->
                call.arguments().get(1) instanceof Literal by
                    && by.value() instanceof Number number
                    && number.doubleValue() != 0;
            default -> false;
          };
    } else if (value instanceof InList list) {
      return list.children().stream()
          .skip(1)
          .allMatch(item -> item instanceof Literal literal && !literal.isNull());
    }
    return value instanceof Not
        || (value instanceof Comparison test
            && !test.operator().seesNulls()
            && !(test.left().type() instanceof ListType
                || test.left().type() instanceof StructType))
        || (value instanceof Cast cast && Fallibility.isWidening(cast));
  }
}
