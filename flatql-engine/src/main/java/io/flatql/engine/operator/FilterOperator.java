package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Selection;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows for which a condition is TRUE. */
public final class FilterOperator implements Operator {
  private final Operator input;
  private final Selection selection;

  public FilterOperator(Operator input, Expr condition) {
    this.input = input;
    this.selection = Selection.compile(condition, input.layout());
  }

  @Override
  public List<Symbol> layout() {
    return input.layout();
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      Batch kept = selection.filter(batch);
      if (kept.rowCount() > 0) {
        return kept;
      }
    }
    return null;
  }

  @Override
  public void close() {
    input.close();
  }
}
