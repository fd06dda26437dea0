package io.flatql.es.column;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.ScanRequest;
import io.flatql.es.catalog.IndexPruning;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Pushdown;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Asks the cluster which indices the time filter of a scan leaves, once for each statement. */
public final class TimeRanges {
  private record Question(TableSchema table, JsonNode filter) {}

  private final Requests requests;
  private final Map<Question, List<ConcreteIndex>> answers = new ConcurrentHashMap<>();

  public TimeRanges(Requests requests) {
    this.requests = requests;
  }

  /** The indices that may hold a row that the scan wants, whether or not pushdown is on. */
  public List<ConcreteIndex> indicesOf(TableSchema table, ScanRequest scan) {
    Map<Symbol, TableColumn> dates = new LinkedHashMap<>(scan.columns());
    dates.values().removeIf(column -> !isDate(table, column));
    List<Expr> conditions =
        scan.conditions().stream()
            .filter(condition -> !(condition instanceof KeyFilter))
            .filter(condition -> dates.keySet().containsAll(Exprs.symbols(condition)))
            .toList();
    JsonNode filter =
        Pushdown.translate(
                table.indices(),
                table.indices(),
                new ScanRequest(dates, conditions, List.of(), scan.trace()),
                // The cluster only compares the filter with each shard's extremes.
                Set.of(Capability.FILTERS, Capability.EXPENSIVE_QUERIES))
            .timeFilter();
    return filter == null
        ? table.indices()
        : answers.computeIfAbsent(
            new Question(table, filter),
            question -> IndexPruning.indicesWithin(table, filter, requests).get());
  }

  private static boolean isDate(TableSchema table, TableColumn column) {
    return column.handle() instanceof String name
        && table.fields(name).stream().allMatch(field -> field.type().isDate());
  }
}
