package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** COALESCE. Each operand is computed for the rows that are still NULL. */
final class CoalesceNode implements Node {
  private final SqlType type;
  private final List<Node> operands;

  CoalesceNode(SqlType type, List<Node> operands) {
    this.type = type;
    this.operands = operands;
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    Vector piece = operands.get(0).evaluate(rows);
    if (piece.validity() == null) {
      return piece;
    }
    VectorAssembler results = new VectorAssembler(type, rows.count());
    int[] missing = rows.positions();
    results.put(missing, piece);
    for (Node operand : operands.subList(1, operands.size())) {
      int count = 0;
      for (int i = 0; i < piece.length(); i++) {
        missing[count] = missing[i];
        count += piece.isNull(i) ? 1 : 0;
      }
      if (count == 0) {
        break;
      }
      piece = operand.evaluate(rows.subset(missing, count));
      results.put(missing, piece);
    }
    return results.build();
  }
}
