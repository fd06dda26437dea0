package io.flatql.planner.expression;

import java.util.List;

/** The distinct, non-null join keys that one side of a join was found to hold. */
public interface KeySet {
  /** The keys, as Java values. Empty for a placeholder. */
  List<Object> values();

  /** How many keys there are in all, if these are only a batch of them. */
  default int total() {
    return values().size();
  }

  /** The table or tables that the keys came from, for the explain. */
  String origin();

  /** Whether the keys are unknown, because the statement is explained and not run. */
  boolean isPlaceholder();
}
