package io.flatql.engine.operator;

import io.flatql.engine.expression.Projection;
import io.flatql.engine.vector.Batch;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes one column per expression. */
public final class ProjectOperator implements Operator {
  private final Operator input;
  private final List<Symbol> layout;
  private final Projection projection;

  public ProjectOperator(Operator input, Map<Symbol, Expr> columns) {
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
    Batch batch = input.next();
    return batch == null ? null : projection.evaluate(batch);
  }

  @Override
  public void close() {
    input.close();
  }
}
