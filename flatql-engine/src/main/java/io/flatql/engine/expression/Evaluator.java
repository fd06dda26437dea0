package io.flatql.engine.expression;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** An expression compiled for batches of one layout. It has one thread. */
public final class Evaluator {
  private static final Batch ONE_ROW = new Batch(List.of(), 1);

  private final Node root;

  private Evaluator(Node root) {
    this.root = root;
  }

  public static Evaluator compile(Expr expr, List<Symbol> layout) {
    return new Evaluator(new ExprCompiler(layout).compile(expr));
  }

  /** The value of an expression that reads no column. */
  public static Literal evaluateConstant(Expr constant) {
    if (constant instanceof Literal literal) {
      return literal;
    }
    Vector value = compile(constant, List.of()).evaluate(ONE_ROW);
    if (value instanceof ListVector lists) {
      FunctionLimits.current().willBox(lists.elements().length());
    }
    FunctionLimits.current().keepConstant(value.byteSize());
    return new Literal(value.get(0), constant.type());
  }

  /** One value per row. */
  public Vector evaluate(Batch batch) {
    return BoundedEvaluation.project(batch, List.of(root)).column(0);
  }
}
