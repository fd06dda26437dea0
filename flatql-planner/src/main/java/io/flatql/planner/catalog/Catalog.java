package io.flatql.planner.catalog;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Dictionary;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The tables that one statement can name. */
public interface Catalog {
  /**
   * The table of that name, the same object each time while the statement is bound once.
   *
   * @throws QueryException with the nearest names, if there is none
   */
  Table table(String name);

  /**
   * Says which tables a statement is likely to ask for, so that a catalog that must load one can
   * load them all at once. Finding the names takes some work, so it is left until they are needed.
   */
  default void expect(Supplier<Set<String>> tables) {}

  /**
   * The dictionary of that name, with the same rows each time.
   *
   * @throws QueryException with the nearest names, if there is none
   */
  default Dictionary dictionary(String name) {
    throw QueryException.unknown(ErrorCode.UNKNOWN_TABLE, "dictionary", name, List.of(), Span.NONE);
  }

  /** What SHOW TABLES lists, in order. */
  List<Entry> tables();

  /** A table's name and what it is, such as an index or an alias. */
  record Entry(String name, String kind) {}
}
