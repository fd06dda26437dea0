package io.flatql.engine.data.key;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers distinct keys 0, 1, 2... in order of first appearance. Keys are equal as in GROUP BY:
 * NULL equals NULL, the two zeros are equal, NaN equals NaN, and intervals go by their length.
 */
public sealed interface GroupTable permits LongGroupTable, HashedGroupTable {
  /** The id of a key that is not in the table. */
  int ABSENT = -1;

  /** An empty table for keys of these types. With no types, all rows have the same key. */
  static GroupTable of(List<SqlType> types) {
    return types.size() == 1 && LongVector.holds(types.get(0))
        ? new LongGroupTable(types.get(0))
        : new HashedGroupTable(types, ThreadLocalRandom.current().nextLong());
  }

  /** Writes each row's id, adding the keys that are new. */
  void add(Batch keys, int[] ids);

  /** Writes each row's id, or {@link #ABSENT}. */
  void find(Batch keys, int[] ids);

  /** The number of distinct keys. */
  int size();

  /** The keys with consecutive ids, each as it first appeared. */
  Batch keys(int from, int count);

  /** The memory that the table holds. */
  long byteSize();

  /** The most memory that the table can come to hold by adding these keys. */
  long byteSizeWith(Batch keys);
}
