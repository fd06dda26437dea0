package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.ScanRequest;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.Pushdown;
import io.flatql.es.pushdown.SearchColumn;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A scan of one group of like-mapped indices. */
public record GroupScan(
    GroupQuery query,
    Map<Symbol, TableColumn> columns,
    Searches searches,
    ExecutionContext context) {

  public JsonNode filter() {
    return query.query();
  }

  public JsonNode guard() {
    return Objects.requireNonNullElse(query.guard(), Dsl.NONE);
  }

  public TableColumn column(Symbol symbol) {
    return Objects.requireNonNull(columns.get(symbol));
  }

  /** Null if the group lacks the field, or the column is a predicate. */
  public @Nullable MappedField field(Symbol symbol) {
    return query.group().field(column(symbol));
  }

  /** Whether the column is NULL in every document, because these indices do not map it. */
  public boolean lacks(Symbol symbol) {
    return field(symbol) == null && !(column(symbol).handle() instanceof SearchColumn);
  }

  /** The doc values that hold a scalar column's cells, outside their guard. */
  public Optional<IndexedField> docValues(Symbol symbol) {
    MappedField field = field(symbol);
    return field == null || symbol.type() instanceof ListType
        ? Optional.empty()
        : IndexedField.docValues(field);
  }

  /** The doc values to group by or aggregate, outside their guard. */
  public Optional<IndexedField> aggregatableValues(Symbol symbol) {
    MappedField field = field(symbol);
    return field == null || symbol.type() instanceof ListType
        ? Optional.empty()
        : IndexedField.aggregatable(field).filter(this::canSearch);
  }

  /** The doc values that hold the distinct elements of a list column, outside their guard. */
  public Optional<IndexedField> aggregatableElements(Symbol list) {
    return Optional.ofNullable(field(list))
        .flatMap(IndexedField::docValues)
        .filter(this::canSearch);
  }

  /** The field of a latitude or longitude, if the cluster can count a document's points. */
  public Optional<MappedField> countablePoints(Symbol coordinate) {
    return Optional.ofNullable(field(coordinate))
        .filter(
            field ->
                field.type().isCoordinate()
                    && field.definition().path("doc_values").asBoolean(true));
  }

  public boolean canHoldArray(MappedField field) {
    return query.group().canHoldArray(field);
  }

  /** Another condition on the scan's columns, in the cluster's terms. */
  public GroupQuery translate(Expr condition) {
    Map<Symbol, TableColumn> read = new LinkedHashMap<>();
    Exprs.symbols(condition).forEach(symbol -> read.put(symbol, column(symbol)));
    ScanRequest request =
        new ScanRequest(read, Exprs.conjuncts(condition), List.of(), searches.trace());
    return Pushdown.translate(
        query.group(), searches.table().indices(), request, searches.capabilities());
  }

  /**
   * Doc values to sort by. The request also reaches the indices of other groups, where a field of
   * another type would fail it or spoil how the shards' results are merged.
   */
  public Optional<IndexedField> comparableValues(Symbol symbol) {
    return docValues(symbol)
        .filter(this::canSearch)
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
  public JsonNode onlyInGroup(JsonNode filter) {
    IndexGroup group = query.group();
    return group.indices().size() == searches.table().indices().size()
        ? filter
        : Dsl.and(named(group), filter);
  }

  /** The same scan, of only the documents that also match the filter. */
  public GroupScan within(JsonNode filter) {
    return narrowed(query.group(), filter);
  }

  /** The same scan, for a reader who checks that no document matches its guard. */
  public GroupScan withoutGuard() {
    return new GroupScan(
        new GroupQuery(
            query.group(), query.query(), query.rechecks(), List.of(), null, query.watched()),
        columns,
        searches,
        context);
  }

  /** The same scan, of only some of its indices. */
  public GroupScan within(IndexGroup some) {
    return narrowed(some, named(some));
  }

  private boolean canSearch(IndexedField values) {
    return values.field().isIndexed() || searches.can(Capability.EXPENSIVE_QUERIES);
  }

  private static JsonNode named(IndexGroup group) {
    return Dsl.inIndices(group.names(), group.least(ConcreteIndex::maxTermsCount));
  }

  private boolean isScored() {
    return columns.keySet().stream()
        .map(this::field)
        .anyMatch(field -> field != null && field.type() == FieldType.SCORE);
  }

  private GroupScan narrowed(IndexGroup group, JsonNode filter) {
    return new GroupScan(
        new GroupQuery(
            group,
            isScored() ? Dsl.scoredWithin(query.query(), filter) : Dsl.and(query.query(), filter),
            query.rechecks(),
            query.guardedRechecks(),
            query.guard(),
            query.watched()),
        columns,
        searches,
        context);
  }

  /** Whether all the indices have them. A request reaches those of other groups too. */
  public boolean hasSequenceNumbers() {
    return searches.table().indices().stream()
        .allMatch(index -> index.profile().hasSequenceNumbers());
  }

  public CostModel costs() {
    return CostModel.of(context.options());
  }
}
