package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.expression.kernel.LongRange;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A join condition, sorted by how its terms can narrow the search for matches.
 *
 * @param keys equalities, each with the left side's value on its left
 * @param listKey one more equality, of a value with any element of a list
 * @param ranges inequalities, each with the left side's value on its left
 * @param residual what must be tested on each pair with equal keys, the ranges included
 */
record JoinTerms(
    List<Comparison> keys,
    @Nullable ListKey listKey,
    List<Comparison> ranges,
    List<Expr> residual) {
  /**
   * A term that holds if the equality does for some element. The left side's value is on its left.
   */
  record ListKey(AnyElement term, Comparison equality, boolean listIsLeft) {}

  static JoinTerms of(Expr condition, List<Symbol> left, List<Symbol> right) {
    JoinKeys split = JoinKeys.of(condition, left, right);
    List<Expr> residual = new ArrayList<>(split.residual());
    ListKey listKey =
        residual.stream()
            .flatMap(term -> listKey(term, left, right).stream())
            .findFirst()
            .orElse(null);
    if (listKey != null) {
      residual.remove(listKey.term());
    }
    List<Comparison> ranges =
        residual.stream()
            .flatMap(term -> JoinKeys.across(closed(term), left, right).stream())
            .filter(comparison -> Inequality.of(comparison.operator()).isPresent())
            .toList();
    return new JoinTerms(split.keys(), listKey, ranges, residual);
  }

  /**
   * {@code x < end OR end IS NULL} implies {@code coalesce(x, least) <= coalesce(end, greatest)}.
   */
  private static Expr closed(Expr term) {
    if (!(term instanceof Or or) || or.terms().size() != 2) {
      return term;
    }
    for (int i = 0; i < 2; i++) {
      if (or.terms().get(i) instanceof IsNull open
          && or.terms().get(1 - i) instanceof Comparison test) {
        Comparison turned = isOrCasts(test.left(), open.operand()) ? test.flipped() : test;
        Inequality inequality = Inequality.of(turned.operator()).orElse(null);

        if (inequality != null
            && isOrCasts(turned.right(), open.operand())
            && LongVector.holds(turned.right().type())) {
          boolean isGreater = inequality.isGreater();
          return new Comparison(
              isGreater ? Comparison.Operator.GREATER_OR_EQUAL : Comparison.Operator.LESS_OR_EQUAL,
              orExtreme(turned.left(), isGreater),
              orExtreme(turned.right(), !isGreater));
        }
      }
    }
    return term;
  }

  private static Expr orExtreme(Expr value, boolean greatest) {
    SqlType type = value.type();
    long[] extreme = {greatest ? LongRange.of(type).greatest() : LongRange.of(type).least()};
    return new Coalesce(
        List.of(value, new Literal(new LongVector(type, 1, extreme, null).get(0), type)));
  }

  private static boolean isOrCasts(Expr expr, Expr value) {
    return expr.equals(value) || (expr instanceof Cast cast && cast.operand().equals(value));
  }

  private static Optional<ListKey> listKey(Expr term, List<Symbol> left, List<Symbol> right) {
    if (!(term instanceof AnyElement any)) {
      return Optional.empty();
    }
    boolean listIsLeft = Exprs.readsOnly(any.list(), left);
    if (!listIsLeft && !Exprs.readsOnly(any.list(), right)) {
      return Optional.empty();
    }
    List<Symbol> element = List.of(any.element());
    return JoinKeys.across(any.test(), listIsLeft ? element : left, listIsLeft ? right : element)
        .filter(test -> test.operator() == Comparison.Operator.EQUAL)
        .map(equality -> new ListKey(any, equality, listIsLeft));
  }
}
