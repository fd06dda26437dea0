package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Vector;

/** One window function at work on one segment. It is given all of the segment's rows, in order. */
interface WindowEvaluation {
  Vector evaluate(CurrentRows rows);
}
