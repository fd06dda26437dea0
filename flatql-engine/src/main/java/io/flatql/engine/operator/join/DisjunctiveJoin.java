package io.flatql.engine.operator.join;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits a join on an OR into one search per alternative, each with keys and bands of its own. A
 * search drops the pairs that an earlier alternative accepts, so each pair is found once.
 */
final class DisjunctiveJoin {
  /** Each alternative takes an index of its own. */
  private static final int MOST = 16;

  private final JoinTerms whole;
  private final List<Symbol> left;
  private final List<Symbol> right;

  private DisjunctiveJoin(JoinTerms whole, List<Symbol> left, List<Symbol> right) {
    this.whole = whole;
    this.left = left;
    this.right = right;
  }

  /** The searches that together find the matches: just the whole one, if no OR is worth it. */
  static List<JoinTerms> of(JoinTerms whole, List<Symbol> left, List<Symbol> right) {
    DisjunctiveJoin alternatives = new DisjunctiveJoin(whole, left, right);
    return whole.residual().stream()
        .filter(term -> term instanceof Or or && alternatives.isWorthSplitting(or))
        .findFirst()
        .map(alternatives::split)
        .orElse(List.of(whole));
  }

  /** Beside terms that narrow the search already, only further keys repay the further indexes. */
  private boolean isWorthSplitting(Or or) {
    if (or.terms().size() > MOST || Exprs.isVolatile(or) || isOfOneSide(or)) {
      return false;
    } else if (whole.narrows()) {
      return Fallibility.cannotFail(or)
          && or.terms().stream().allMatch(term -> !termsOf(term).keys().isEmpty());
    }
    return or.terms().stream()
        .allMatch(
            term ->
                termsOf(term).narrows()
                    || Exprs.conjuncts(term).stream().anyMatch(this::isOfOneSide));
  }

  private List<JoinTerms> split(Expr or) {
    List<Expr> tests = new ArrayList<>(whole.residual());
    tests.remove(or);
    List<JoinTerms> searches = new ArrayList<>();
    for (Expr alternative : or.children()) {
      searches.add(search(alternative, tests));
      tests.add(new Not(new Coalesce(List.of(alternative, Literal.FALSE))));
    }
    return searches;
  }

  /**
   * An alternative's terms on one side become a key that must be TRUE. Its other keys are computed
   * only where they hold, since they may guard a cast.
   */
  private JoinTerms search(Expr alternative, List<Expr> tests) {
    JoinTerms own = termsOf(alternative);
    Expr leftGuard = termsOn(left, own.residual());
    Expr rightGuard = termsOn(right, own.residual());
    List<Comparison> keys = new ArrayList<>(whole.keys());
    for (Comparison key : own.keys()) {
      keys.add(
          new Comparison(
              key.operator(), guarded(leftGuard, key.left()), guarded(rightGuard, key.right())));
    }
    if (!leftGuard.equals(Literal.TRUE)) {
      keys.add(Comparison.equal(leftGuard, Literal.TRUE));
    }
    if (!rightGuard.equals(Literal.TRUE)) {
      keys.add(Comparison.equal(Literal.TRUE, rightGuard));
    }
    List<Expr> residual = Items.concat(own.residual(), tests);
    JoinTerms.ListKey listKey = own.listKey();
    if (whole.listKey() != null && listKey != null) {
      residual = Items.concat(residual, List.of(listKey.term()));
    }
    return new JoinTerms(
        keys,
        whole.listKey() == null ? listKey : whole.listKey(),
        Items.concat(own.bands(), whole.bands()),
        residual);
  }

  private JoinTerms termsOf(Expr alternative) {
    return JoinTerms.of(alternative, left, right);
  }

  private boolean isOfOneSide(Expr term) {
    return Exprs.readsOnly(term, left) || Exprs.readsOnly(term, right);
  }

  private static Expr termsOn(List<Symbol> side, List<Expr> terms) {
    return Exprs.and(terms.stream().filter(term -> Exprs.readsOnly(term, side)).toList());
  }

  private static Expr guarded(Expr guard, Expr key) {
    return guard.equals(Literal.TRUE) ? key : Case.of(guard, key, Literal.nullOf(key.type()));
  }
}
