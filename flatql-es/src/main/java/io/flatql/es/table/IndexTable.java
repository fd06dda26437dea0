package io.flatql.es.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.RowCountHistory;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.source.TableScan;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.check.ColumnUse;
import io.flatql.es.check.SchemaGuard;
import io.flatql.es.client.ClusterException;
import io.flatql.es.column.ListDiscovery;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.FullTextQueries;
import io.flatql.es.pushdown.Highlight;
import io.flatql.es.pushdown.KnnHandle;
import io.flatql.es.pushdown.MatchingObjects;
import io.flatql.es.pushdown.PredicateColumn;
import io.flatql.es.pushdown.Pushdown;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.pushdown.Searchability;
import io.flatql.es.pushdown.UnmappedFields;
import io.flatql.es.sample.DocumentInspection;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of indices as one attempt at a statement binds and scans it. */
final class IndexTable implements SourceTable, SchemaGuard.Guarded {
  private final BoundAttempt attempt;
  private final IndexSession.Setup setup;
  private final NamedTable named;
  private final TableSchema schema;
  private final TableColumns columns;
  private final TableContext context;
  private final DocumentInspection inspection;
  private final Map<SourcePredicate, TableColumn> predicates = new HashMap<>();
  private final Set<JsonNode> timeFilters = new LinkedHashSet<>();

  /** The statement's own scans. Those of the planner may lack their time filters. */
  private final List<Supplier<ScanRequest>> expected = new ArrayList<>();

  private @Nullable List<@Nullable JsonNode> expectedTimes;
  private boolean isScanned;
  private boolean hasBegunToAnswer;

  IndexTable(BoundAttempt attempt, IndexSession.Setup setup, NamedTable named) {
    this.attempt = attempt;
    this.setup = setup;
    this.named = named;
    this.schema = named.schema();
    this.columns = new TableColumns(named, setup.declarations());
    Snapshot snapshot = attempt.snapshotOf(named);
    this.context =
        new TableContext(attempt, named, columns.types(), snapshot, this, this::finishInspection);
    this.inspection =
        new DocumentInspection(
            schema, attempt.access().samplerOf(schema), context.requests(), context.profile());
    if (!named.isFrozen()) {
      attempt.guard().add(this, named.isCurrent());
      snapshot.onOpen(() -> attempt.guard().resolved(this));
    }
  }

  @Override
  public String name() {
    return named.name();
  }

  @Override
  public List<TableColumn> columns() {
    return columns.all();
  }

  @Override
  public Optional<TableColumn> column(String name) {
    return columns.find(name, false);
  }

  @Override
  public Optional<TableColumn> object(String name) {
    return columns.find(name, true);
  }

  @Override
  public synchronized TableColumn predicate(SourcePredicate predicate) {
    String name = "predicate" + predicates.size();
    return predicates.computeIfAbsent(
        predicate,
        key ->
            new TableColumn(
                predicate.toString(),
                ScalarType.BOOLEAN,
                false,
                setup.column(name, predicate, context.capabilities())));
  }

  @Override
  public void requireList(TableColumn column) {
    if (column.handle() instanceof String name
        && columns.types().canBeList(schema.fields(name))
        && named.requiredLists().add(name)) {
      throw attempt.end(ReplanException.forNewList(name + " is used as a list"));
    }
  }

  @Override
  public void ignoreEarlierReads(TableColumn column) {
    if (column.handle() instanceof String name) {
      schema.fields(name).forEach(field -> named.ignoreEarlierReads(field.name()));
      if (columns.hasChanged(column)) {
        throw attempt.replan(name + " is a list only by what earlier statements read");
      }
    }
  }

  @Override
  public TableColumn aligned(TableColumn list, List<TableColumn> beside) {
    return columns.aligned(list, beside);
  }

  @Override
  public TableColumn matchingObjects(SourcePredicate.MemberMatch match) {
    String name = ((PredicateColumn) predicate(match).handle()).name() + "_objects";
    JsonNode query = FullTextQueries.of(match.match());
    return new TableColumn(
        "positions of "
            + match
            + (match.match().options().isEmpty() ? "" : " " + match.match().options()),
        new ListType(ScalarType.BIGINT),
        false,
        new MatchingObjects(name, match.objects().name(), query));
  }

  @Override
  public TableColumn highlight(TableColumn field, Map<String, String> options) {
    if ((field.type() instanceof ListType list ? list.element() : field.type())
        != ScalarType.VARCHAR) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "highlight takes a field of text, and %s is %s".formatted(field.name(), field.type()));
    }
    String name =
        "highlight(%s%s)".formatted(field.name(), options.isEmpty() ? "" : ", " + options);
    return new TableColumn(
        name, new ListType(ScalarType.VARCHAR), false, Highlight.of(field.name(), options));
  }

  @Override
  public boolean isCostly(TableColumn column) {
    return column.handle() instanceof Highlight;
  }

  @Override
  public boolean findsNeighbours(TableColumn column) {
    return column.handle() instanceof KnnHandle;
  }

  @Override
  public boolean hasKeys(TableColumn column, String member) {
    return schema.fields(column.name() + "." + member).stream()
        .anyMatch(field -> field.type() == FieldType.FLATTENED);
  }

  @Override
  public Optional<String> multiField(TableColumn column, String member, String name) {
    return schema.mappings().stream()
        .flatMap(
            mapping -> Stream.ofNullable(mapping.definitions().get(column.name() + "." + member)))
        .flatMap(definition -> definition.path("fields").properties().stream())
        .map(Map.Entry::getKey)
        .filter(name::equalsIgnoreCase)
        .findFirst();
  }

  @Override
  public Storage storage(TableColumn column) {
    List<MappedField> fields = schema.fields(column.name());
    return new Storage(
        distinct(fields, MappedField::mappingType), distinct(fields, Pushdown::describe));
  }

  @Override
  public void pinSnapshot() {
    context.snapshot().requireForAllReads();
  }

  @Override
  public Optional<RowCountHistory> history() {
    return Optional.of(context.shared(RowCountHistory.class, RowCountHistory::new));
  }

  @Override
  public synchronized void expect(Supplier<ScanRequest> scan) {
    expected.add(scan);
  }

  @Override
  public TableScan scan(ScanRequest request, ExecutionContext execution) {
    requireSearchable(request);
    if (KnnHandle.in(request.columns()).isPresent()) {
      request.trace().addNote("knn is an estimate: the cluster may miss a neighbour");
    }
    boolean pushdown = execution.options().pushdown();
    ScanQuery query = translate(request, pushdown);
    synchronized (this) {
      isScanned = true;
      timeFilters.add(Objects.requireNonNullElse(query.timeFilter(), Dsl.ALL));
      List<@Nullable JsonNode> times = timesToInspect(query, pushdown);
      times.forEach(this::beginInspection);
      if (hasBegunToAnswer) {
        // The samples of a stream that has begun are not confirmed again.
        finishInspection();
      } else if (inspection.isFirst()
          || times.stream().anyMatch(Objects::isNull)
          || schema.indices().size() == 1) {
        // A first sample is worth waiting for, and these wait for no list of indices.
        sample();
      }
    }
    return setup.reader().scan(context, request, query, execution);
  }

  @Override
  public TableSchema latestSchema() {
    return named.schema();
  }

  @Override
  public ColumnUse columnUse() {
    return columns.use();
  }

  @Override
  public void checked(boolean hasPassed) {
    if (hasPassed) {
      named.markCurrent();
    } else {
      reload();
    }
  }

  /**
   * Waits for the samples before the first rows are handed out, and throws if they show a change.
   */
  synchronized void confirm() {
    if (hasBegunToAnswer) {
      return;
    }
    if (!isScanned) {
      if (named.typeScope().dropGuess()) {
        throw attempt.replan("No time filter narrows " + name());
      }
      isScanned = true;
      beginInspection(null);
    }
    finishInspection();
    hasBegunToAnswer = true;
  }

  /**
   * Looks at the table again after a failure, and throws if the statement would see it differently.
   */
  synchronized void refresh() {
    if (named.isFrozen()) {
      return;
    }
    if (isScanned || !named.isCurrent()) {
      reload();
    }
    if (!isScanned) {
      if (named.typeScope().guessAgain(schema, columns.disputed())) {
        throw attempt.replan("The indices of " + name() + " disagree on a type");
      }
      inspection.sampleAgain();
    }
    finishInspection();
    requireSameTypes();
  }

  NamedTable named() {
    return named;
  }

  /** Rules out the indices that no scan so far wants. */
  synchronized JsonNode indexFilter() {
    return timeFilters.isEmpty() ? Dsl.ALL : Dsl.or(timeFilters);
  }

  /** Only an index that is in the time range can fail a MATCH, and a split was checked before. */
  private synchronized void requireSearchable(ScanRequest request) {
    predicates.forEach(
        (predicate, column) -> {
          if (!named.isFrozen()
              && request.columns().containsValue(column)
              && Searchability.refusal(predicate, schema.indices()).isPresent()) {
            Optional<String> refusal = Searchability.refusal(predicate, indicesInRange(request));
            if (refusal.isPresent()) {
              throw new QueryException(ErrorCode.INVALID_STATEMENT, refusal.get());
            }
          }
        });
  }

  /**
   * All indices, unless they disagree on a type, so that it matters which are in the time range.
   */
  private synchronized List<ConcreteIndex> indicesToRead(ScanRequest request) {
    if (columns.disputed().isEmpty()) {
      return schema.indices();
    }
    if (named.isFrozen()) {
      return named.typeScope().indicesOf(schema);
    }
    named.typeScope().include(indicesOfStatement(request));
    Optional<String> changed = columns.changed();
    if (changed.isPresent()) {
      throw attempt.replan(changed.get() + " has another type in the indices that are read");
    }
    return indicesInRange(request);
  }

  /** The indices that neither the scan nor the whole statement rules out by time. */
  private List<ConcreteIndex> indicesInRange(ScanRequest request) {
    Set<String> wanted = Set.copyOf(Items.map(indicesOfStatement(request), ConcreteIndex::name));
    return attempt.access().timeRanges().indicesOf(schema, request).stream()
        .filter(index -> wanted.contains(index.name()))
        .toList();
  }

  private List<ConcreteIndex> indicesOfStatement(ScanRequest request) {
    return (expected.isEmpty() ? List.of(request) : Items.map(expected, Supplier::get))
        .stream()
            .flatMap(own -> attempt.access().timeRanges().indicesOf(schema, own).stream())
            .toList();
  }

  private ScanQuery translate(ScanRequest request, boolean pushdown) {
    // Conditions choose the rows among which knn looks, so they are pushed even if nothing else is.
    Set<Capability> allowed =
        pushdown || KnnHandle.in(request.columns()).isPresent()
            ? UnmappedFields.restrict(context.capabilities(), schema.indices(), request)
            : Set.of();
    return Pushdown.translate(indicesToRead(request), schema.indices(), request, allowed);
  }

  /**
   * The scan's time filter or, if it has none, those of the statement. Null stands for all times.
   */
  private List<@Nullable JsonNode> timesToInspect(ScanQuery query, boolean pushdown) {
    if (query.timeFilter() != null || expected.isEmpty() || schema.indices().size() == 1) {
      return Collections.singletonList(query.timeFilter());
    }
    if (expectedTimes == null) {
      expectedTimes = new ArrayList<>();
      for (ScanRequest own : Items.map(expected, Supplier::get)) {
        expectedTimes.add(translate(own, pushdown).timeFilter());
      }
    }
    return expectedTimes;
  }

  /**
   * Loads the schema again, and throws if the statement must be bound to the new one. A schema that
   * held during the statement may stand, or a mapping that keeps growing would let none finish.
   */
  private void reload() {
    boolean wasCurrent = named.isCurrent();
    if (named.reload()) {
      TableSchema later = named.loadedSchema();
      if (!wasCurrent || later == null || !columns.fit(later)) {
        throw attempt.replan("The indices or the mappings of " + name() + " have changed");
      }
    }
  }

  private void beginInspection(@Nullable JsonNode timeFilter) {
    if (!named.isFrozen()) {
      inspection.begin(timeFilter, columns.names());
    }
  }

  private void sample() {
    if (inspection.sample(columns.names())) {
      requireSameTypes();
    }
  }

  private synchronized void finishInspection() {
    sample();
    try {
      inspection.finish();
    } catch (ClusterException failure) {
      throw context.searchFailed(failure.whileReading(schema.target()));
    }
    if (!named.isFrozen() && schema.isContradicted()) {
      named.reload();
      throw attempt.replan(
          "Some documents of " + name() + " were indexed under an earlier mapping");
    }
  }

  private void requireSameTypes() {
    Optional<String> changed = columns.changed();
    if (changed.isPresent()) {
      throw attempt.replan(
          changed.get() + " has several values" + ListDiscovery.howToDeclare(changed.get()));
    }
  }

  private static String distinct(List<MappedField> fields, Function<MappedField, String> text) {
    return fields.stream().map(text).distinct().collect(Collectors.joining(" / "));
  }
}
