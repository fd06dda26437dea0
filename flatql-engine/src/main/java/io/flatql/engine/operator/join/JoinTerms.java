package io.flatql.engine.operator.join;

import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A join condition, sorted by how its terms can narrow the search for matches.
 *
 * @param keys equalities, each with the left side's value on its left
 * @param listKey one more equality, of a value with any element of a list
 * @param bands what else the condition implies, each with the left side's operand on its left
 * @param residual what must be tested on each pair with equal keys
 */
record JoinTerms(
    List<Comparison> keys, @Nullable ListKey listKey, List<Band> bands, List<Expr> residual) {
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
    return new JoinTerms(split.keys(), listKey, Bands.impliedBy(residual, left, right), residual);
  }

  boolean hasKey() {
    return !keys.isEmpty() || listKey != null;
  }

  /** Whether the terms spare a row the test of most rows of the other side. */
  boolean narrows() {
    return hasKey() || bands.stream().anyMatch(Band::isInequality);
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
