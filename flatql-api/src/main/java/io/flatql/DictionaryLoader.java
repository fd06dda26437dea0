package io.flatql;

import io.flatql.engine.expression.HashedDictionary;
import io.flatql.internal.dictionary.Dictionaries;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import java.util.function.Supplier;

/**
 * Runs the relation that defines a dictionary.
 *
 * @param earlier all that the relation can look up in, so that no load can wait for itself
 */
record DictionaryLoader(String name, Relation rows, String key, Dictionaries earlier)
    implements Supplier<Dictionary> {
  @Override
  public Dictionary get() {
    try {
      QueryResult result = rows.fetchSeeing(earlier);
      ResultColumns columns = result.resultColumns();
      return new HashedDictionary(name, columns.names(), result.toBatch(), columns.position(key));
    } catch (FlatQLException failure) {
      // It goes on as a failure of the statement that wanted the dictionary.
      throw new QueryException(
          ErrorCode.valueOf(failure.code().name()), String.valueOf(failure.getMessage()), failure);
    }
  }
}
