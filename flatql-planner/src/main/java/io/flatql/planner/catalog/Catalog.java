package io.flatql.planner.catalog;

import io.flatql.planner.error.QueryException;
import java.util.List;

/** The tables that one statement can name. */
public interface Catalog {
  /**
   * The table of that name, the same object each time while the statement is bound once.
   *
   * @throws QueryException with the nearest names, if there is none
   */
  Table table(String name);

  /** What SHOW TABLES lists, in order. */
  List<Entry> tables();

  /** A table's name and what it is, such as an index or an alias. */
  record Entry(String name, String kind) {}
}
