package io.flatql.engine.expression;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import java.util.List;

/** AND or OR. Each term is computed for the rows that the terms before it left undecided. */
final class JunctionNode implements Node {
  private final List<Node> terms;
  private final long decisive;

  JunctionNode(List<Node> terms, boolean isOr) {
    this.terms = terms;
    this.decisive = isOr ? 1 : 0;
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    TruthValues verdicts = new TruthValues(rows.count(), decisive);
    int[] undecided = rows.positions();
    int count = undecided.length;
    for (int term = 0; term < terms.size() && count > 0; term++) {
      LongVector truths = (LongVector) terms.get(term).evaluate(rows.subset(undecided, count));
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int position = undecided[i];
        undecided[kept] = position;
        kept += verdicts.add(position, truths, i) ? 0 : 1;
      }
      count = kept;
    }
    return verdicts.build();
  }
}
