package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import java.util.List;
import java.util.function.Function;

/**
 * A comparison of a value from each side, which every matching pair passes. It only narrows the
 * search: the term that implies it is still tested, so it may let too many pairs through.
 */
record Band(Comparison.Operator operator, Operand left, Operand right) {
  /** A value that is computed from expressions of one side. */
  record Operand(List<Expr> inputs, Function<Batch, Vector> function) {
    static Operand of(Expr value) {
      return new Operand(List.of(value), inputs -> inputs.column(0));
    }
  }

  Band flipped() {
    return new Band(operator.flipped(), right, left);
  }

  /** Whether it is a bound, and not a test of whether two values differ. */
  boolean isInequality() {
    return Inequality.of(operator).isPresent();
  }
}
