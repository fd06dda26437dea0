package io.flatql.engine.expression.kernel;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.RowWidths;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a costly kernel once for each distinct text of a batch, which pays on columns such as a
 * status or a host. After a batch whose rows mostly differ, it stops looking for a while.
 */
public final class OncePerValue implements Kernel {
  private static final int FEWEST_ROWS = 64;
  private static final int BATCHES_BETWEEN_TRIES = 32;

  /** Copies of longer results might outgrow what a function may produce. */
  private static final long MOST_COPIED_BYTES = 4 << 20;

  private final Kernel kernel;
  private final int[] varying;
  private int batchesToSkip;

  private OncePerValue(Kernel kernel, int[] varying) {
    this.kernel = kernel;
    this.varying = varying;
  }

  /** Wraps the kernel of a call whose result depends on its arguments alone. */
  public static Kernel of(Call call, Kernel kernel) {
    List<Expr> arguments = call.arguments();
    int[] varying =
        IntStream.range(0, arguments.size())
            .filter(at -> !(arguments.get(at) instanceof Literal))
            .toArray();
    return varying.length == 1 && arguments.get(varying[0]).type() == ScalarType.VARCHAR
        ? new OncePerValue(kernel, varying)
        : kernel;
  }

  @Override
  public Vector apply(Batch arguments, SqlType type) {
    int count = arguments.rowCount();
    if (count < FEWEST_ROWS || batchesToSkip-- > 0) {
      return kernel.apply(arguments, type);
    }
    int[] ids = new int[count];
    GroupTable distinct = GroupTable.of(List.of(ScalarType.VARCHAR));
    distinct.add(arguments.select(varying), ids);
    if (distinct.size() > count / 2) {
      batchesToSkip = BATCHES_BETWEEN_TRIES;
      return kernel.apply(arguments, type);
    }
    batchesToSkip = 0;
    int[] rows = new int[distinct.size()];
    for (int row = 0; row < count; row++) {
      rows[ids[row]] = row;
    }
    Vector results = kernel.apply(arguments.gather(rows, rows.length), type);
    RowWidths widths = new RowWidths(new Batch(List.of(results), rows.length));
    return widths.fitting(ids, 0, count, MOST_COPIED_BYTES) == count
        ? results.gather(ids, count)
        : kernel.apply(arguments, type);
  }
}
