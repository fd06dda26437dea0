package io.flatql.es.decode;

import io.flatql.planner.error.QueryException;
import java.util.List;

/** Told of the arrays that a page has in fields that are read as scalars. */
public interface ArrayListener {
  /** Returns what to throw, given the first array of each such field. */
  QueryException arraysFound(List<FoundArray> arrays);
}
