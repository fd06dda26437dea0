package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Several expressions compiled for batches of one layout. It has one thread. */
public final class Projection {
  private final List<Node> columns;

  private Projection(List<Node> columns) {
    this.columns = columns;
  }

  public static Projection compile(List<? extends Expr> exprs, List<Symbol> layout) {
    return new Projection(new ExprCompiler(layout).compile(exprs));
  }

  /** Evaluates for a kernel, so that the results count towards the limit of its own expression. */
  public Batch evaluateWithin(Batch batch) {
    return RowSelection.all(batch).project(columns);
  }

  /** The same rows, with one column per expression. */
  public Batch evaluate(Batch batch) {
    return BoundedEvaluation.project(batch, columns);
  }
}
