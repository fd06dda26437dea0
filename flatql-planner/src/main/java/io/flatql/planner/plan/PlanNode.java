package io.flatql.planner.plan;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A step that produces rows. Columns are found by {@link Symbol}, never by position, and each
 * symbol is defined by exactly one node. Maps in nodes keep their order. Only {@link Filter},
 * {@link Project}, {@link Unnest} and {@link Limit} keep the order of a {@link Sort} below them.
 */
public sealed interface PlanNode
    permits Scan,
        Values,
        Filter,
        Project,
        LogicalJoin,
        AsofJoin,
        Aggregate,
        Window,
        Sort,
        Limit,
        Union,
        Unnest,
        Shared,
        Recursive,
        SuppliedRows {
  List<Symbol> outputs();

  List<PlanNode> children();

  /** This node with each of its direct parts replaced. */
  PlanNode map(PlanMapper mapper);

  /** This node over other children. A leaf stays the same object. */
  default PlanNode mapChildren(UnaryOperator<PlanNode> children) {
    if (children().isEmpty()) {
      return this;
    }
    return map(new PlanMapper(children, UnaryOperator.identity(), UnaryOperator.identity()));
  }

  default PlanNode mapExpressions(UnaryOperator<Expr> expressions) {
    return map(new PlanMapper(UnaryOperator.identity(), expressions, UnaryOperator.identity()));
  }

  /** The expressions that this node itself computes. */
  default List<Expr> expressions() {
    List<Expr> found = new ArrayList<>();
    mapExpressions(
        expr -> {
          found.add(expr);
          return expr;
        });
    return found;
  }
}
