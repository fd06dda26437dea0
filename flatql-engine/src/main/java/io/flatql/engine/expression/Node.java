package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Vector;

/** A compiled expression. */
@FunctionalInterface
interface Node {
  /** One value for each of the rows. Nothing is computed for the batch's other rows. */
  Vector evaluate(RowSelection rows);
}
