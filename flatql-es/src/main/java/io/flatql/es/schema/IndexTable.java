package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.source.RowCountHistory;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.source.TableScan;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.es.decode.FoundArray;
import io.flatql.es.mapping.AlignedLeaf;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.PredicateColumn;
import io.flatql.es.pushdown.Pushdown;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.pushdown.Searchability;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of indices as one attempt at a statement sees it: its columns' types do not change. */
final class IndexTable implements SourceTable, ResolvedTable {
  private final IndexSession session;
  private final NamedTable named;
  private final TableSchema schema;
  private final ColumnTypes types;
  private final Inspection inspection;
  private final Set<Capability> capabilities;
  private final Map<String, TableColumn> columns = new LinkedHashMap<>();
  private final Map<SourcePredicate, TableColumn> predicates = new HashMap<>();

  /** The names that the statement looked up, whether or not a column has them. */
  private final Set<String> askedNames = new LinkedHashSet<>();

  private final Set<JsonNode> timeFilters = new LinkedHashSet<>();

  private volatile boolean isOutdated;
  private boolean listsAll;
  private boolean isScanned;
  private boolean hasBegunToAnswer;
  private boolean isConfirmed;
  private @Nullable SchemaCheck check;
  private @Nullable TableReader reader;

  IndexTable(IndexSession session, NamedTable named) {
    this.session = session;
    this.named = named;
    this.schema = named.schema();
    this.types = currentTypes();

    this.capabilities = session.capabilities();
    this.inspection = new Inspection(schema, session.requests(), profile());
    this.isConfirmed = named.isFresh();
    if (!isConfirmed && schema.isSmall()) {
      check = new SchemaCheck(schema, session.requests());
      check.sendWhole();
    }
  }

  @Override
  public String name() {
    return named.name();
  }

  @Override
  public synchronized List<TableColumn> columns() {
    listsAll = true;
    return Items.map(schema.listedNames(), this::columnSpelled);
  }

  @Override
  public Optional<TableColumn> column(String name) {
    return find(name, false);
  }

  @Override
  public Optional<TableColumn> object(String name) {
    return find(name, true);
  }

  private synchronized Optional<TableColumn> find(String name, boolean isObject) {
    askedNames.add(name);
    List<String> spellings =
        schema.resolve(name).stream()
            .filter(column -> types.isPlainObject(column) == isObject)
            .toList();
    if (spellings.size() > 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "\"%s\" could be any of the columns %s of %s; spell it as one of them"
              .formatted(name, new TreeSet<>(spellings), name()));
    }
    return spellings.stream().findFirst().map(this::columnSpelled);
  }

  @Override
  public synchronized TableColumn predicate(SourcePredicate predicate) {
    if (predicate instanceof SourcePredicate.Match match) {
      Searchability.check(match.field().name(), schema.indices());
    }
    String name = "predicate" + predicates.size();
    return predicates.computeIfAbsent(
        predicate,
        key -> {
          PredicateColumn handle = new PredicateColumn(name, session.query(predicate));
          return new TableColumn(predicate.toString(), ScalarType.BOOLEAN, false, handle);
        });
  }

  @Override
  public void requireList(TableColumn column) {
    if (column.handle() instanceof String name
        && types.canBeList(schema.fields(name))
        && named.requiredLists().add(name)) {
      isOutdated = true;
      throw ReplanException.forNewList(name + " is used as a list");
    }
  }

  @Override
  public void ignoreEarlierReads(TableColumn column) {
    if (column.handle() instanceof String name) {
      schema.fields(name).forEach(field -> named.ignoreEarlierReads(field.name()));
      if (!currentTypes().of(name).equals(column.type())) {
        throw replan(name + " is a list only by what earlier statements read");
      }
    }
  }

  @Override
  public TableColumn aligned(TableColumn list, List<TableColumn> beside) {
    Set<String> objects = topObjects(list);
    List<String> leaves =
        beside.stream()
            .filter(other -> !Collections.disjoint(objects, topObjects(other)))
            .map(TableColumn::name)
            .distinct()
            .toList();
    return leaves.size() < 2
        ? list
        : new TableColumn(
            list.name() + " aligned in " + leaves,
            list.type(),
            false,
            new AlignedLeaf(list.name(), leaves));
  }

  private Set<String> topObjects(TableColumn column) {
    return schema.fields(column.name()).stream()
        .map(field -> AlignedLeaf.topObject(field.name()))
        .collect(Collectors.toSet());
  }

  @Override
  public boolean hasMultiField(TableColumn column, String member, String name) {
    return schema.mappings().stream()
        .flatMap(
            mapping -> Stream.ofNullable(mapping.definitions().get(column.name() + "." + member)))
        .flatMap(definition -> definition.path("fields").properties().stream())
        .anyMatch(subField -> subField.getKey().equalsIgnoreCase(name));
  }

  @Override
  public Storage storage(TableColumn column) {
    List<MappedField> fields = schema.fields(column.name());
    return new Storage(
        distinct(fields, MappedField::mappingType), distinct(fields, Pushdown::describe));
  }

  @Override
  public void pinSnapshot() {
    reader().pinSnapshot();
  }

  @Override
  public Optional<RowCountHistory> history() {
    return Optional.of(session.cluster().shared(RowCountHistory.class, RowCountHistory::new));
  }

  @Override
  public TableScan scan(ScanRequest request, ExecutionContext context) {
    Set<Capability> allowed = context.options().pushdown() ? capabilities : Set.of();
    ScanQuery query = Pushdown.translate(schema.indices(), request, allowed);
    synchronized (this) {
      isScanned = true;
      timeFilters.add(Objects.requireNonNullElse(query.timeFilter(), Dsl.ALL));
      startCheck(Items.map(request.columns().values(), TableColumn::name));
      beginInspection(query.timeFilter());
      if (hasBegunToAnswer) {
        // A stream that has begun is not confirmed again.
        finishInspection();
      } else if (inspection.isFirst() || query.timeFilter() == null || indices().size() == 1) {
        // A first sample is worth waiting for, and these wait for no list of indices.
        sample();
      }
    }
    return reader().scan(request, query, context);
  }

  @Override
  public String target() {
    return schema.target();
  }

  @Override
  public List<ConcreteIndex> indices() {
    return schema.indices();
  }

  @Override
  public Optional<String> sharedPointInTime() {
    return named.pointInTime();
  }

  @Override
  public ClusterProfile profile() {
    return session.profile();
  }

  @Override
  public Requests requests() {
    return session.requests();
  }

  @Override
  public <T> T shared(Class<T> type, Supplier<T> factory) {
    return session.cluster().shared(type, factory);
  }

  @Override
  public long sampledBytes(MappedField field) {
    return indices().stream().mapToLong(index -> schema.notes(index).bytes(field)).max().orElse(0);
  }

  @Override
  public long sampledSourceBytes() {
    return indices().stream().mapToLong(index -> schema.notes(index).sourceBytes()).max().orElse(0);
  }

  @Override
  public QueryException arraysFound(IndexGroup group, List<FoundArray> arrays) {
    QueryException outcome =
        new ListDiscovery(schema, types, named.requiredLists()).learn(group, arrays, isFrozen());
    if (outcome instanceof ReplanException) {
      isOutdated = true;
    }
    return outcome;
  }

  @Override
  public boolean isDeclaredScalar(MappedField field) {
    return types.isDeclaredScalar(field);
  }

  @Override
  public QueryException searchFailed(ClusterException failure) {
    if (isFrozen() && FrozenTables.isExpiry(failure)) {
      return FrozenTables.expired(target(), failure);
    }
    return Collections.disjoint(capabilities, session.giveUpCausesOf(failure))
        ? failure
        : replan(String.valueOf(failure.getMessage()));
  }

  /** Waits for the schema check and the samples, and throws if they show a change. */
  synchronized void confirm() {
    startCheck(List.of());
    SchemaCheck pending = check;
    if (pending != null && !isConfirmed && !pending.passes() && named.reload()) {
      throw replan("The indices or the mappings of " + name() + " have changed");
    }
    isConfirmed = true;
    if (!isScanned) {
      isScanned = true;
      beginInspection(null);
    }
    finishInspection();
    hasBegunToAnswer = true;
  }

  /** Loads and samples the table again, and says whether the statement would see it differently. */
  synchronized boolean refresh() {
    if (isFrozen()) {
      return false;
    }
    if (!isConfirmed && named.reload()) {
      isOutdated = true;
      return true;
    }
    isConfirmed = true;
    if (!isScanned) {
      inspection.sampleAgain();
    }
    finishInspection();
    if (changedColumn().isPresent()) {
      isOutdated = true;
    }
    return isOutdated;
  }

  /** Whether the attempt that this table belongs to is over. */
  boolean isOutdated() {
    return isOutdated;
  }

  /** The table as it is now, less the indices that every scan so far has ruled out. */
  synchronized FrozenTable freeze(Freezer freezer) {
    return freezer.freeze(named, timeFilters.isEmpty() ? Dsl.ALL : Dsl.or(timeFilters));
  }

  synchronized void close() {
    if (reader != null) {
      reader.close();
    }
  }

  private ReplanException replan(String reason) {
    isOutdated = true;
    return new ReplanException(reason);
  }

  private void startCheck(List<String> firstNames) {
    if (isConfirmed || check != null) {
      return;
    }
    Set<String> names = new LinkedHashSet<>(askedNames);
    firstNames.stream().filter(columns::containsKey).forEach(names::add);
    names.addAll(columns.keySet());
    check = new SchemaCheck(schema, requests());
    check.sendFor(names, listsAll);
  }

  private void beginInspection(@Nullable JsonNode timeFilter) {
    if (!isFrozen()) {
      inspection.begin(timeFilter, columns.keySet());
    }
  }

  private void sample() {
    Optional<String> changed =
        inspection.sample(columns.keySet()) ? changedColumn() : Optional.empty();
    if (changed.isPresent()) {
      throw replan(
          changed.get() + " has several values" + ListDiscovery.howToDeclare(changed.get()));
    }
  }

  private void finishInspection() {
    sample();
    try {
      inspection.finish();
    } catch (ClusterException failure) {
      throw searchFailed(failure.whileReading(target()));
    }
    if (!isFrozen() && schema.isContradicted()) {
      named.reload();
      throw replan("Some documents of " + name() + " were indexed under an earlier mapping");
    }
  }

  /** Whether the schema is that of a point in time which several statements share. */
  private boolean isFrozen() {
    return named.pointInTime().isPresent();
  }

  /** A column of the statement that is now known to be, or to hold, a list. */
  private Optional<String> changedColumn() {
    ColumnTypes current = currentTypes();
    return columns.values().stream()
        .filter(column -> !current.of(column.name()).equals(column.type()))
        .map(TableColumn::name)
        .findFirst();
  }

  private ColumnTypes currentTypes() {
    return new ColumnTypes(schema, session.declarations(), named.unsampledLists());
  }

  private TableColumn columnSpelled(String name) {
    return columns.computeIfAbsent(
        name, key -> new TableColumn(name, types.of(name), name.equals("_id"), name));
  }

  private synchronized TableReader reader() {
    if (reader == null) {
      reader = session.newReader(this);
    }
    return reader;
  }

  private static String distinct(List<MappedField> fields, Function<MappedField, String> text) {
    return fields.stream().map(text).distinct().collect(Collectors.joining(" / "));
  }
}
