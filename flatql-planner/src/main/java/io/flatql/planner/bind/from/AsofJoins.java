package io.flatql.planner.bind.from;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Values;
import io.flatql.planner.syntax.SqlTable;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plans every kind of ASOF join with the three kinds that the plan has. */
final class AsofJoins {
  private AsofJoins() {}

  /**
   * Plans the join.
   *
   * @param matchCondition TRUE where the inequality stands in {@code condition} instead
   */
  static PlanNode plan(
      SqlTable.Join join, PlanNode left, PlanNode right, Expr condition, Expr matchCondition) {
    Set<Symbol> leftColumns = new HashSet<>(left.outputs());
    Set<Symbol> rightColumns = new HashSet<>(right.outputs());
    List<Comparison> matches = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    boolean isExplicit = join.matchCondition() != null;
    for (Expr term : Exprs.conjuncts(isExplicit ? matchCondition : condition)) {
      JoinKeys.across(term, leftColumns, rightColumns)
          .filter(comparison -> comparison.operator() != comparison.operator().flipped())
          .ifPresentOrElse(matches::add, () -> others.add(term));
    }
    if (matches.size() != 1) {
      throw BindErrors.invalid(
          "An ASOF join needs exactly one comparison of its two sides by <, <=, > or >=, and has "
              + matches.size(),
          join.span());
    }
    Expr rest = Exprs.and(isExplicit ? Items.concat(others, List.of(condition)) : others);
    Comparison match = matches.get(0);
    Symbol isRightRow = new Symbol("matched", ScalarType.BOOLEAN);
    PlanNode marked =
        LogicalJoin.cross(right, new Values(List.of(isRightRow), List.of(List.of(Literal.TRUE))));
    return switch (join.kind()) {
      case INNER, SEMI -> new AsofJoin(JoinKind.INNER, left, right, match, rest);
      case LEFT -> new AsofJoin(JoinKind.LEFT, left, right, match, rest);
      case FULL -> new AsofJoin(JoinKind.FULL, left, right, match, rest);
      case RIGHT -> new Filter(new AsofJoin(JoinKind.FULL, left, marked, match, rest), isRightRow);
      case ANTI ->
          new Filter(
              new AsofJoin(JoinKind.LEFT, left, marked, match, rest), new IsNull(isRightRow));
    };
  }
}
