package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A join condition taken apart.
 *
 * @param keys the equalities between the two sides, each with the left side's value on its left
 * @param residual the rest of the condition
 */
public record JoinKeys(List<Comparison> keys, List<Expr> residual) {
  public static JoinKeys of(Expr condition, Collection<Symbol> left, Collection<Symbol> right) {
    List<Comparison> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(condition)) {
      across(term, left, right)
          .filter(JoinKeys::isEquality)
          .ifPresentOrElse(keys::add, () -> residual.add(term));
    }
    return new JoinKeys(keys, residual);
  }

  /** The term as a comparison of a left value with a right value, if it is one. */
  public static Optional<Comparison> across(
      Expr term, Collection<Symbol> left, Collection<Symbol> right) {
    if (!(term instanceof Comparison comparison)) {
      return Optional.empty();
    }
    return Stream.of(comparison, comparison.flipped())
        .filter(turned -> isOf(turned.left(), left) && isOf(turned.right(), right))
        .findFirst();
  }

  public List<Expr> left() {
    return Items.map(keys, Comparison::left);
  }

  public List<Expr> right() {
    return Items.map(keys, Comparison::right);
  }

  private static boolean isEquality(Comparison comparison) {
    return comparison.operator() == Comparison.Operator.EQUAL
        || comparison.operator() == Comparison.Operator.NOT_DISTINCT;
  }

  private static boolean isOf(Expr value, Collection<Symbol> side) {
    Set<Symbol> read = Exprs.symbols(value);
    return !read.isEmpty() && side.containsAll(read);
  }
}
