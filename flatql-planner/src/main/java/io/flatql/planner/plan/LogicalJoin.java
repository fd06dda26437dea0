package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows for which the condition is true. As the binder makes it, the right side may read
 * the left side's symbols (a correlated subquery or LATERAL); the optimiser removes that.
 *
 * @param mark the added column of a {@link JoinKind#MARK} join
 */
public record LogicalJoin(
    JoinKind kind, PlanNode left, PlanNode right, Expr condition, @Nullable Symbol mark)
    implements PlanNode {
  public LogicalJoin(JoinKind kind, PlanNode left, PlanNode right, Expr condition) {
    this(kind, left, right, condition, null);
  }

  public static LogicalJoin cross(PlanNode left, PlanNode right) {
    return new LogicalJoin(JoinKind.INNER, left, right, Literal.TRUE);
  }

  /** Each left row with the only row that the right side has for it, or with NULLs. */
  public static LogicalJoin single(PlanNode left, PlanNode right) {
    return new LogicalJoin(JoinKind.SINGLE, left, right, Literal.TRUE);
  }

  public LogicalJoin with(PlanNode newLeft, PlanNode newRight, Expr newCondition) {
    return new LogicalJoin(kind, newLeft, newRight, newCondition, mark);
  }

  /** Whether the join gives each left row exactly once, and only adds columns to it. */
  public boolean isLookup() {
    return kind == JoinKind.SINGLE
        || (kind == JoinKind.LEFT
            && isUnique(
                right,
                Items.map(
                    JoinKeys.of(condition, left.outputs(), right.outputs()).keys(),
                    Comparison::right)));
  }

  @Override
  public List<Symbol> outputs() {
    if (mark != null) {
      return Items.concat(left.outputs(), List.of(mark));
    }
    return kind.outputsRight() ? Items.concat(left.outputs(), right.outputs()) : left.outputs();
  }

  @Override
  public List<PlanNode> children() {
    return List.of(left, right);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new LogicalJoin(
        kind,
        mapper.child(left),
        mapper.child(right),
        mapper.expr(condition),
        mapper.optional(mark));
  }

  /** Whether no two rows of the plan have the same values in the columns. */
  private static boolean isUnique(PlanNode plan, List<Expr> columns) {
    if (plan instanceof Project project) {
      return isUnique(
          project.input(),
          Items.map(columns, column -> project.assignments().getOrDefault(column, column)));
    }
    return plan instanceof Filter filter
        ? isUnique(filter.input(), columns)
        : plan instanceof Aggregate aggregate && columns.containsAll(aggregate.keys().keySet());
  }
}
