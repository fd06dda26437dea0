package io.flatql.planner.bind.scope;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.plan.PlanWithOutputs;
import java.util.List;

/** Runs a query while a statement is bound, because the statement's columns depend on its rows. */
@FunctionalInterface
public interface LookAhead {
  /** For a statement that is bound where nothing can run. */
  LookAhead REFUSED =
      query -> {
        throw new QueryException(
            ErrorCode.NOT_SPLITTABLE,
            "A PIVOT that finds its values in the data cannot be split. List them with IN");
      };

  /** The values of the query's one VARCHAR column that are not NULL, in its order. */
  List<String> texts(PlanWithOutputs query);
}
