package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.source.ScanRequest;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The handle of a {@code knn} condition. Its query takes the scan's other conditions inside it, and
 * finds {@code k} documents on each shard, of which the plan keeps the {@code k} nearest.
 */
public record KnnHandle(ObjectNode search) implements SearchColumn {
  private static final String CANDIDATES = "num_candidates";

  /**
   * Translates the condition.
   *
   * @param takesK false for a cluster older than {@code k}, which returns every candidate
   */
  public static KnnHandle of(SourcePredicate.Nearest nearest, boolean takesK) {
    ObjectNode search =
        SearchOptions.of(nearest.options(), List.of(CANDIDATES, "similarity"), "knn")
            .put("field", nearest.field().name());
    nearest.vector().forEach(search.putArray("query_vector")::add);
    if (takesK || !search.has(CANDIDATES)) {
      search.put(takesK ? "k" : CANDIDATES, nearest.k());
    }
    return new KnnHandle(search);
  }

  /** The column of a scan's {@code knn}, if it has one. */
  public static Optional<Symbol> in(Map<Symbol, TableColumn> columns) {
    return columns.entrySet().stream()
        .filter(column -> column.getValue().handle() instanceof KnnHandle)
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** The {@code knn} among a scan's conditions. It cannot be read as a column, as MATCH can. */
  static Optional<Symbol> condition(ScanRequest request) {
    Optional<Symbol> knn = in(request.columns());
    if (knn.isEmpty() || request.conditions().contains(knn.get())) {
      return knn;
    }
    if (Exprs.symbols(request.conditions(), Set.copyOf(request.outputs())).contains(knn.get())) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED,
          "knn cannot search rows that are shared, numbered or limited. Move it into the query that reads the index");
    }
    return Optional.empty();
  }

  /** The failure of a {@code knn} whose neighbours would be chosen among the wrong rows. */
  public static QueryException refusal(Object condition, String reason) {
    return new QueryException(
        ErrorCode.UNSUPPORTED,
        "knn needs the cluster to apply %s exactly, but %s. To test the neighbours afterwards, put knn in a subquery and the condition outside it"
            .formatted(condition, reason));
  }

  /** The query for the nearest documents among those that match the filter. */
  JsonNode among(JsonNode filter) {
    ObjectNode knn = Dsl.object().setAll(search);
    return Dsl.object("knn", filter.equals(Dsl.ALL) ? knn : knn.set("filter", filter));
  }
}
