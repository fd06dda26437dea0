package io.flatql.planner.syntax;

import java.util.List;

/** A {@code GROUP BY} clause. */
public sealed interface GroupBy {

  /** {@code GROUP BY ALL}: every select item that holds no aggregate. */
  record All() implements GroupBy {}

  /**
   * Grouping sets, with {@code ROLLUP}, {@code CUBE} and their products already spelled out. A
   * plain {@code GROUP BY a, b} is one set, and {@code GROUP BY ()} is one empty set. A key may
   * recur, within a set too.
   */
  record Sets(List<List<SqlExpression>> sets) implements GroupBy {
    public Sets {
      sets = sets.stream().map(List::copyOf).toList();
    }
  }
}
