package io.flatql.engine.expression;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** CASE. A condition sees the rows that reach it, and a result the rows that take it. */
final class CaseNode implements Node {
  private final SqlType type;
  private final List<Node> parts;

  /** Takes each condition followed by its result, and then the ELSE. */
  CaseNode(SqlType type, List<Node> parts) {
    this.type = type;
    this.parts = parts;
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    VectorAssembler results = new VectorAssembler(type, rows.count());
    int[] remaining = rows.positions();
    int[] taking = new int[remaining.length];
    int count = remaining.length;
    int otherwise = parts.size() - 1;
    for (int branch = 0; branch < otherwise && count > 0; branch += 2) {
      LongVector truths = (LongVector) parts.get(branch).evaluate(rows.subset(remaining, count));
      long[] values = truths.values();
      int taken = 0;
      for (int i = 0; i < count; i++) {
        int position = remaining[i];
        taking[taken] = position;
        remaining[i - taken] = position;
        taken += truths.isNull(i) ? 0 : (int) values[i];
      }
      if (taken > 0) {
        results.put(taking, parts.get(branch + 1).evaluate(rows.subset(taking, taken)));
      }
      count -= taken;
    }
    if (count > 0) {
      results.put(remaining, parts.get(otherwise).evaluate(rows.subset(remaining, count)));
    }
    return results.build();
  }
}
