package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.expression.Selection;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a join's condition that is tested on each candidate pair. */
final class PairFilter {
  private final PairLayout columns;
  private final @Nullable Selection condition;
  private final ExecutionContext context;

  PairFilter(
      List<Expr> terms,
      List<Symbol> probeLayout,
      List<Symbol> buildLayout,
      ExecutionContext context) {
    columns = new PairLayout(Exprs.symbols(terms), probeLayout, buildLayout);
    condition = terms.isEmpty() ? null : Selection.compile(Exprs.and(terms), columns.symbols());
    this.context = context;
  }

  /** Drops the pairs that fail. */
  void apply(Pairs pairs) {
    context.cancellation().check();
    if (condition != null) {
      pairs.retain(condition, columns, context.options());
    }
  }
}
