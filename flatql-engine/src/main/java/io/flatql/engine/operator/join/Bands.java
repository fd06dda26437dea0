package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.expression.kernel.LongRange;
import io.flatql.planner.expression.Call;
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
import java.util.List;

/** Finds the bands that the terms of a join condition imply, however they are spelled. */
final class Bands {
  private Bands() {}

  /** The bands, each with the left side's operand on its left. */
  static List<Band> impliedBy(List<Expr> terms, List<Symbol> left, List<Symbol> right) {
    return terms.stream()
        .filter(term -> !Exprs.isVolatile(term))
        .flatMap(term -> impliedBy(closed(term), left, right).stream())
        .toList();
  }

  private static List<Band> impliedBy(Expr term, List<Symbol> left, List<Symbol> right) {
    if (Exprs.readsOnly(term, left) || Exprs.readsOnly(term, right)) {
      return List.of();
    } else if (term instanceof Comparison comparison) {
      return JoinKeys.across(term, left, right)
          .map(Bands::asWritten)
          .orElseGet(() -> DifferenceBands.impliedBy(comparison, left, right));
    }
    return term instanceof Call call ? PrefixBands.impliedBy(call, left, right) : List.of();
  }

  private static List<Band> asWritten(Comparison test) {
    return List.of(
        new Band(test.operator(), Band.Operand.of(test.left()), Band.Operand.of(test.right())));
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
}
