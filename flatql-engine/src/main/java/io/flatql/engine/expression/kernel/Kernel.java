package io.flatql.engine.expression.kernel;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.SqlType;

/** Computes a function for every row of a batch. It may keep state, and has one thread. */
@FunctionalInterface
public interface Kernel {
  /** One result of the given type per row. The batch has a column per argument. */
  Vector apply(Batch arguments, SqlType type);
}
