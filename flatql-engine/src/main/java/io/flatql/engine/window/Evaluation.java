package io.flatql.engine.window;

import io.flatql.engine.vector.Vector;

/** One window function at work on one segment. It is given all of the segment's rows, in order. */
interface Evaluation {
  Vector evaluate(CurrentRows rows);
}
