package io.flatql.engine.operator;

import io.flatql.engine.data.context.FunctionLimits.ResultTooLargeException;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.PhysicalType;
import io.flatql.engine.expression.Projection;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Computes one column per expression. Computed text, lists and many columns can be far wider than
 * what they are made from, so they are computed a part of a batch at a time, sized by the part
 * before.
 */
public final class ProjectOperator implements Operator {
  private static final int FIRST_PART_ROWS = 256;
  private static final int SHRINKING = 8;
  private static final int MANY_COLUMNS = 32;

  private final Operator input;
  private final List<Symbol> layout;
  private final Projection projection;
  private final long batchBytes;
  private final boolean mayWiden;
  private @Nullable Batch unfinished;
  private int position;
  private long partRows;

  /** A projection that gives a batch for each that it is given. */
  public ProjectOperator(Operator input, Map<Symbol, Expr> columns) {
    this(input, columns, Long.MAX_VALUE);
  }

  /** A projection whose batches of computed text and lists have about so many bytes at most. */
  public ProjectOperator(Operator input, Map<Symbol, Expr> columns, long batchBytes) {
    this.batchBytes = batchBytes;
    long computed = columns.values().stream().filter(column -> !(column instanceof Symbol)).count();
    this.mayWiden =
        batchBytes < Long.MAX_VALUE
            && (computed > MANY_COLUMNS
                || columns.values().stream().anyMatch(ProjectOperator::hasUnboundedWidth));
    this.partRows =
        Math.max(1, Math.min(FIRST_PART_ROWS, batchBytes / Long.BYTES / (computed + 1)));
    this.input = input;
    this.layout = List.copyOf(columns.keySet());
    this.projection = Projection.compile(List.copyOf(columns.values()), input.layout());
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = unfinished == null ? input.next() : unfinished;
    if (batch == null || batch.rowCount() == 0 || !mayWiden) {
      return batch == null ? null : projection.evaluate(batch);
    }
    Batch part = nextPart(batch);
    int rows = part.rowCount();
    position = (position + rows) % batch.rowCount();
    unfinished = position == 0 ? null : batch;
    partRows = Math.max(1, batchBytes / (part.byteSize() / rows + 1));
    return part;
  }

  @Override
  public void close() {
    unfinished = null;
    input.close();
  }

  private Batch nextPart(Batch batch) {
    while (true) {
      int rows = (int) Math.min(partRows, batch.rowCount() - position);
      try {
        return projection.evaluate(rows == batch.rowCount() ? batch : batch.slice(position, rows));
      } catch (ResultTooLargeException tooLarge) {
        if (rows == 1) {
          throw tooLarge;
        }
        partRows = Math.max(1, rows / SHRINKING);
      }
    }
  }

  private static boolean hasUnboundedWidth(Expr column) {
    SqlType type = column.type();
    return !(column instanceof Symbol)
        && (PhysicalType.of(type) == PhysicalType.TEXT
            || type instanceof ListType
            || type instanceof StructType);
  }
}
