package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/**
 * Pairs each left row with the nearest right row among those that meet both conditions.
 *
 * @param kind INNER, LEFT or FULL; a FULL join adds the right rows that no left row chose
 * @param match an inequality with the left side's value on its left
 * @param count how many of the nearest rows each left row is paired with
 * @param tieOrder the order in which right rows that are equally near are chosen
 */
public record AsofJoin(
    JoinKind kind,
    PlanNode left,
    PlanNode right,
    Comparison match,
    Expr condition,
    long count,
    List<SortKey> tieOrder)
    implements PlanNode {
  /** A join with any one nearest row. */
  public AsofJoin(JoinKind kind, PlanNode left, PlanNode right, Comparison match, Expr condition) {
    this(kind, left, right, match, condition, 1, List.of());
  }

  public AsofJoin with(PlanNode newLeft, PlanNode newRight, Expr newCondition) {
    return new AsofJoin(kind, newLeft, newRight, match, newCondition, count, tieOrder);
  }

  @Override
  public List<Symbol> outputs() {
    return Items.concat(left.outputs(), right.outputs());
  }

  @Override
  public List<PlanNode> children() {
    return List.of(left, right);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new AsofJoin(
        kind,
        mapper.child(left),
        mapper.child(right),
        new Comparison(match.operator(), mapper.expr(match.left()), mapper.expr(match.right())),
        mapper.expr(condition),
        count,
        mapper.order(tieOrder));
  }
}
