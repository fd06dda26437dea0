package io.flatql.engine.operator.join;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.JoinKeys;
import java.util.ArrayList;
import java.util.List;

/**
 * An ASOF join as a merge. Each side is sorted by its keys and then its time, in the direction that
 * puts the rows which a left row may choose before it, the nearest last.
 *
 * @param tieOrder the further order of the right side, which puts the preferred rows last
 * @param bands what the residual implies, each with the left side's operand on its left
 */
record AsofPlan(
    List<Comparison> keys,
    List<SortKey> leftOrder,
    List<SortKey> rightOrder,
    List<SortKey> tieOrder,
    boolean isStrict,
    long count,
    List<Band> bands,
    List<Expr> residual) {
  static AsofPlan of(AsofJoin node, List<Symbol> left, List<Symbol> right) {
    JoinKeys split = JoinKeys.of(node.condition(), left, right);
    List<Expr> leftOnly = new ArrayList<>();
    List<Expr> rightOnly = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr term : split.residual()) {
      if (Exprs.readsOnly(term, left)) {
        leftOnly.add(term);
      } else if (Exprs.readsOnly(term, right)) {
        rightOnly.add(term);
      } else {
        residual.add(term);
      }
    }
    Inequality match = Inequality.of(node.match().operator()).orElseThrow();
    return new AsofPlan(
        split.keys(),
        order(split.left(), nullUnless(leftOnly, node.match().left()), match),
        order(split.right(), nullUnless(rightOnly, node.match().right()), match),
        Items.map(
            node.tieOrder(), key -> new SortKey(key.expr(), !key.descending(), !key.nullsFirst())),
        match.isStrict(),
        node.count(),
        Bands.impliedBy(residual, left, right),
        residual);
  }

  /** Whether a left row may take another row than the nearest of its key. */
  boolean looksBack() {
    return count > 1 || !residual.isEmpty();
  }

  /**
   * A NULL time matches nothing, which takes rows that fail their own side's terms out of the
   * search.
   */
  private static Expr nullUnless(List<Expr> terms, Expr time) {
    return terms.isEmpty() ? time : Case.of(Exprs.and(terms), time, Literal.nullOf(time.type()));
  }

  private static List<SortKey> order(List<Expr> keys, Expr time, Inequality match) {
    return Items.concat(
        Items.map(keys, SortKey::ascending), List.of(new SortKey(time, !match.isGreater(), false)));
  }
}
