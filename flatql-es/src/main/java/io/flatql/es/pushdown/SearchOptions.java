package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeSet;

/** The options that a statement gives to a search function, under Elasticsearch's own names. */
final class SearchOptions {
  private SearchOptions() {}

  /** The options as parameters of a query. The cluster reads numbers and booleans from text. */
  static ObjectNode of(Map<String, String> options, Collection<String> allowed, String function) {
    ObjectNode parameters = Dsl.object();
    options.forEach(
        (name, value) -> {
          if (!allowed.contains(name)) {
            throw new QueryException(
                ErrorCode.INVALID_STATEMENT,
                "%s has no option \"%s\". It has %s"
                    .formatted(function, name, String.join(", ", new TreeSet<>(allowed))));
          }
          parameters.put(name, value);
        });
    return parameters;
  }
}
