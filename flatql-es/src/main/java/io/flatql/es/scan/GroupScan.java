package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.operator.Operator;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.PredicateColumn;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A scan of one group of like-mapped indices. */
record GroupScan(
    GroupQuery query,
    Map<Symbol, TableColumn> columns,
    Searches searches,
    ExecutionContext context) {

  JsonNode filter() {
    return query.query();
  }

  JsonNode guard() {
    return Objects.requireNonNullElse(query.guard(), Dsl.NONE);
  }

  TableColumn column(Symbol symbol) {
    return Objects.requireNonNull(columns.get(symbol));
  }

  /** Null if the group lacks the field, or the column is a predicate. */
  @Nullable MappedField field(Symbol symbol) {
    return query.group().field(column(symbol));
  }

  /** Whether the column is NULL in every document, because these indices do not map it. */
  boolean lacks(Symbol symbol) {
    return field(symbol) == null && !(column(symbol).handle() instanceof PredicateColumn);
  }

  /** The doc values that hold a scalar column's cells, outside their guard. */
  Optional<IndexedField> docValues(Symbol symbol) {
    MappedField field = field(symbol);
    return field == null || symbol.type() instanceof ListType
        ? Optional.empty()
        : IndexedField.docValues(field);
  }

  /**
   * Doc values to sort or aggregate. The request also reaches the indices of other groups, where a
   * field of another type would fail it or spoil how the shards' results are merged.
   */
  Optional<IndexedField> comparableValues(Symbol symbol) {
    return docValues(symbol)
        .filter(values -> values.field().isIndexed() || searches.can(Capability.EXPENSIVE_QUERIES))
        .filter(
            values ->
                searches.table().indices().stream()
                    .map(index -> index.mapping().searched(values.field().name()))
                    .allMatch(
                        other ->
                            other == null
                                || (other.type() == values.field().type()
                                    && other.hasDocValues())));
  }

  /** A query that the table's other indices, which may be unable to parse its values, skip. */
  JsonNode onlyInGroup(JsonNode filter) {
    IndexGroup group = query.group();
    return group.indices().size() == searches.table().indices().size()
        ? filter
        : Dsl.and(named(group), filter);
  }

  /** The same scan, of only the documents that also match the filter. */
  GroupScan within(JsonNode filter) {
    return narrowed(query.group(), filter);
  }

  /** The same scan, of only some of its indices. */
  GroupScan within(IndexGroup some) {
    return narrowed(some, named(some));
  }

  private static JsonNode named(IndexGroup group) {
    return Dsl.inIndices(group.names(), group.least(ConcreteIndex::maxTermsCount));
  }

  private GroupScan narrowed(IndexGroup group, JsonNode filter) {
    return new GroupScan(
        new GroupQuery(
            group,
            Dsl.and(query.query(), filter),
            query.rechecks(),
            query.guardedRechecks(),
            query.guard(),
            query.watched()),
        columns,
        searches,
        context);
  }

  /** The documents in any order, for a consumer that takes at most {@code limit} of them. */
  Operator read(List<Symbol> outputs, long limit) {
    return new HitPager(
        this, outputs, List.of(), limit, searches.mayStandAlone(), limit == Long.MAX_VALUE);
  }

  /** All the documents at the point in time, in the cheapest form. */
  Operator readAll(List<Symbol> outputs) {
    return new HitPager(this, outputs, List.of(), Long.MAX_VALUE, false, true);
  }

  /** All the documents, as hits at the point in time. */
  Operator readHits(List<Symbol> outputs) {
    return new HitPager(this, outputs, List.of(), Long.MAX_VALUE, false);
  }
}
