package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/** A condition compiled for batches of one layout. It has one thread. */
public final class Selection {
  private final List<Node> conjuncts;

  private Selection(List<Node> conjuncts) {
    this.conjuncts = conjuncts;
  }

  /** Compiles a condition, less its key filters, which are only hints. */
  public static Selection compile(Expr condition, List<Symbol> layout) {
    List<Expr> conjuncts =
        Exprs.conjuncts(condition).stream().filter(term -> !(term instanceof KeyFilter)).toList();
    return new Selection(new ExprCompiler(layout).compile(conjuncts));
  }

  /**
   * Finds the rows for which the condition is TRUE.
   *
   * @param selected receives their numbers in order, and has room for every row
   * @return how many there are
   */
  public int select(Batch batch, int[] selected) {
    int count = batch.rowCount();
    for (int i = 0; i < count; i++) {
      selected[i] = i;
    }
    for (int term = 0; term < conjuncts.size() && count > 0; term++) {
      LongVector truths =
          (LongVector) BoundedEvaluation.evaluate(batch, selected, count, conjuncts.get(term));
      long[] values = truths.values();
      int kept = 0;
      for (int i = 0; i < count; i++) {
        selected[kept] = selected[i];
        kept += truths.isNull(i) ? 0 : (int) values[i];
      }
      count = kept;
    }
    return count;
  }

  /** The rows for which the condition is TRUE. There may be none. */
  public Batch filter(Batch batch) {
    int[] selected = new int[batch.rowCount()];
    int count = select(batch, selected);
    return count == batch.rowCount() ? batch : batch.gather(selected, count);
  }
}
