package io.flatql.engine.expression;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;

/** Applies a kernel to its operands, a few rows at a time if repeating a literal would be large. */
final class KernelNode implements Node {
  private static final long MOST_LITERAL_BYTES = 4 << 20;

  private final Expr expr;
  private final Kernel kernel;
  private final List<Node> operands;
  private final int mostRows;

  KernelNode(Expr expr, Kernel kernel, List<Node> operands) {
    this.expr = expr;
    this.kernel = kernel;
    this.operands = operands;
    long literalBytes = 1;
    for (Node operand : operands) {
      literalBytes += operand instanceof LiteralNode literal ? literal.byteSize() : 0;
    }
    mostRows = (int) Math.max(1, MOST_LITERAL_BYTES / literalBytes);
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    if (rows.count() <= mostRows) {
      return apply(rows.project(operands));
    }
    int[] positions = rows.positions();
    VectorBuilder results = VectorBuilder.of(expr.type(), positions.length);
    for (int from = 0; from < positions.length; from += mostRows) {
      int size = Math.min(mostRows, positions.length - from);
      RowSelection part = rows.subset(Arrays.copyOfRange(positions, from, from + size), size);
      results.appendRange(apply(part.project(operands)), 0, size);
    }
    return results.build();
  }

  private Vector apply(Batch arguments) {
    try {
      FunctionLimits limits = FunctionLimits.current();
      double before = limits.produced();
      Vector results = kernel.apply(arguments, expr.type());
      if (results instanceof TextVector || results instanceof ListVector) {
        // A function whose result is about the size of its arguments does not declare it.
        limits.willProduce(Math.max(0, before + results.byteSize() - limits.produced()));
      }
      limits.willWork(arguments.rowCount());
      return results;
    } catch (ArithmeticException e) {
      String wayOut = expr.type().isNumeric() ? "; CAST an operand to a wider type" : "";
      throw new QueryException(
          ErrorCode.OVERFLOW, "Overflow: " + expr + " does not fit " + expr.type() + wayOut, e);
    } catch (DateTimeException e) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE, "Cannot compute " + expr + ": " + e.getMessage(), e);
    }
  }
}
