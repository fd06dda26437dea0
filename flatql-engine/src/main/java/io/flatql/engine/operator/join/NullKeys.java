package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Validity;
import io.flatql.planner.expression.Comparison;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows that can match nothing because a key compared by {@code =} is NULL. */
final class NullKeys {
  private NullKeys() {}

  /**
   * The bitmap of the rows that can match, or null if all can. Key columns beyond the equalities do
   * not treat NULL as a value either.
   */
  static long @Nullable [] matchable(Batch keys, List<Comparison> equalities) {
    long[] matchable = null;
    for (int i = 0; i < keys.columns().size(); i++) {
      if (i >= equalities.size() || !equalities.get(i).operator().seesNulls()) {
        matchable = Validity.and(matchable, keys.column(i).validity(), keys.rowCount());
      }
    }
    return matchable;
  }
}
