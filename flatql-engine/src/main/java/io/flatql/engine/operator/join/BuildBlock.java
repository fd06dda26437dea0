package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;

/** As many rows of the build side as fit in memory, indexed, and which of them have matched. */
final class BuildBlock {
  private final HeldRows rows;
  private final List<JoinIndex> indexes = new ArrayList<>();
  private final long[] matched;

  /** Takes, for each batch that the rows came in, its entries for each access path. */
  BuildBlock(HashJoinPlan plan, HeldRows rows, List<List<KeyEntries>> entries) {
    this.rows = rows;
    for (AccessPath path : plan.paths()) {
      int number = indexes.size();
      indexes.add(new JoinIndex(plan, path, rows, Items.map(entries, batch -> batch.get(number))));
    }
    matched = new long[Validity.words(rows.rowCount())];
  }

  HeldRows rows() {
    return rows;
  }

  /** An index per access path. */
  List<JoinIndex> indexes() {
    return indexes;
  }

  long[] matched() {
    return matched;
  }

  long byteSize() {
    return rows.retainedBytes()
        + indexes.stream().mapToLong(JoinIndex::byteSize).sum()
        + (long) matched.length * Long.BYTES;
  }
}
