package io.flatql.engine.expression;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** TRY. Rows are computed together, and one by one only if some row fails. */
final class TryNode implements Node {
  private final SqlType type;
  private final Node operand;

  TryNode(SqlType type, Node operand) {
    this.type = type;
    this.operand = operand;
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    Vector all = attempt(rows);
    if (all != null) {
      return all;
    }
    VectorBuilder results = VectorBuilder.of(type, rows.count());
    FunctionLimits limits = FunctionLimits.current();
    for (int row = 0; row < rows.count(); row++) {
      limits.willWork(1);
      Vector one = rows.count() == 1 ? null : attempt(rows.subset(new int[] {row}, 1));
      if (one == null) {
        results.appendNull();
      } else {
        results.append(one, 0);
      }
    }
    return results.build();
  }

  /** A limit, a time-out or a cancellation is no fault of a row, and still ends the statement. */
  private @Nullable Vector attempt(RowSelection rows) {
    try {
      return operand.evaluate(rows);
    } catch (QueryException failure) {
      if (failure.code() != ErrorCode.INVALID_VALUE && failure.code() != ErrorCode.OVERFLOW) {
        throw failure;
      }
      return null;
    }
  }
}
