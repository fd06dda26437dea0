package io.flatql;

import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.HashedDictionary;
import io.flatql.internal.dictionary.Dictionaries;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import java.util.function.Supplier;

/** Runs the relation that defines a dictionary, and counts its rows against the budget. */
final class DictionaryLoader implements Supplier<Dictionary> {
  /** A key's share of the hash table, besides the copy of the key. */
  private static final int TABLE_BYTES_PER_ROW = 32;

  private final String name;
  private final Relation rows;
  private final String key;
  private final Dictionaries earlier;
  private final MemoryBudget budget;
  private long countedBytes;
  private boolean isReleased;

  /** The relation can look up only in the earlier dictionaries, so no load waits for itself. */
  DictionaryLoader(
      String name, Relation rows, String key, Dictionaries earlier, MemoryBudget budget) {
    this.name = name;
    this.rows = rows;
    this.key = key;
    this.earlier = earlier;
    this.budget = budget;
  }

  /** Stops counting the rows, which no new statement will see. */
  synchronized void release() {
    count(0);
    isReleased = true;
  }

  @Override
  public Dictionary get() {
    try {
      QueryResult result = rows.fetchSeeing(earlier);
      ResultColumns columns = result.resultColumns();
      int keyAttribute = columns.position(key);
      long bytes = 0;
      for (Batch batch : result.batches()) {
        bytes += batch.byteSize() + batch.column(keyAttribute).byteSize();
      }
      long before = count(bytes + (long) TABLE_BYTES_PER_ROW * result.rows().size());
      try {
        Batch all = Batch.concat(columns.types(), result.batches());
        return new HashedDictionary(name, columns.names(), all, keyAttribute);
      } catch (QueryException invalid) {
        count(before);
        throw invalid;
      }
    } catch (FlatQLException failure) {
      // It goes on as a failure of the statement that wanted the dictionary.
      throw new QueryException(
          ErrorCode.valueOf(failure.code().name()), String.valueOf(failure.getMessage()), failure);
    }
  }

  /** Sets the bytes that the budget counts, and returns what it counted before. */
  private synchronized long count(long bytes) {
    long before = countedBytes;
    if (!isReleased) {
      budget.setDictionaryBytes(this, bytes);
      countedBytes = bytes;
    }
    return before;
  }
}
