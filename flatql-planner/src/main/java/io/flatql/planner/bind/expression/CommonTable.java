package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.scope.BoundQuery;
import org.jspecify.annotations.Nullable;

/** An entry of a WITH clause, as the queries after it see it. */
public interface CommonTable {
  String name();

  /** The entry that was declared before this one, in this clause or an enclosing one. */
  @Nullable CommonTable previous();

  /** The rows for one more use of the table. */
  BoundQuery use();
}
