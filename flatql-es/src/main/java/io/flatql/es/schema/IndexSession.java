package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.trace.RequestLog;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.Searchability;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One statement's view of a cluster. Each attempt at the statement gets new tables. */
public final class IndexSession implements SourceSession {
  /**
   * The parts that a session is given.
   *
   * @param readers makes the reader of a table
   * @param nativeQueries gives the JSON of a query that was built with the client
   */
  public record Setup(
      ColumnDeclarations declarations,
      Function<ResolvedTable, TableReader> readers,
      Function<Object, JsonNode> nativeQueries) {}

  private final ClusterClient cluster;
  private final Requests requests;
  private final ClusterProfile profile;
  private final SchemaCache cache;
  private final SchemaLoader loader;
  private final Setup setup;
  private final Map<String, NamedTable> names = new HashMap<>();
  private final Map<String, IndexTable> tables = new LinkedHashMap<>();
  private final Set<Capability> refused = ConcurrentHashMap.newKeySet();

  public IndexSession(
      ClusterClient cluster, Setup setup, Cancellation cancellation, RequestLog log) {
    this.cluster = cluster;
    this.requests = cluster.open(cancellation::check, log);
    this.cache = cluster.shared(SchemaCache.class, SchemaCache::new);
    this.profile = cluster.shared(ClusterProfile.class, ClusterProfile::new);
    this.loader = new SchemaLoader(requests, cache, profile);
    this.setup = setup;
  }

  /** A session that reads the frozen tables, whatever has become of their indices since. */
  public IndexSession(
      ClusterClient cluster,
      Setup setup,
      Cancellation cancellation,
      RequestLog log,
      FrozenTables frozen) {
    this(
        cluster,
        new Setup(frozen.declarations(), setup.readers(), setup.nativeQueries()),
        cancellation,
        log);
    frozen.byName().forEach((name, table) -> names.put(name, new NamedTable(name, loader, table)));
  }

  /** Freezes the tables of the last attempt. The caller closes the result. */
  public FrozenTables freeze(Duration keepAlive) {
    Freezer freezer = new Freezer(requests, keepAlive);
    Map<String, FrozenTable> byTarget = new HashMap<>();
    Map<String, FrozenTable> byName = new HashMap<>();
    Map<String, String> targets = new HashMap<>();
    names.forEach((name, named) -> targets.put(name, named.schema().target()));
    tables.forEach((target, table) -> byTarget.put(target, table.freeze(freezer)));
    targets.forEach((name, target) -> byName.compute(name, (key, none) -> byTarget.get(target)));
    byTarget.values().forEach(table -> requests.keepPointInTime(table.pointInTime()));
    return new FrozenTables(byName, setup.declarations(), keepAlive);
  }

  /** Only a statement that is split is bound without the dictionaries of its instance. */
  @Override
  public Dictionary dictionary(String name) {
    throw new QueryException(
        ErrorCode.NOT_SPLITTABLE,
        "A split cannot use the dictionary %s, which exists in one JVM only. Join its table"
            .formatted(name));
  }

  @Override
  public SourceTable table(String name) {
    if (tables.values().stream().anyMatch(IndexTable::isOutdated)) {
      tables.values().forEach(IndexTable::close);
      tables.clear();
    }
    NamedTable named =
        names.computeIfAbsent(name, key -> new NamedTable(name, loader, cache.get(name)));
    // Two spellings of one name are one table, read at one point in time.
    return tables.computeIfAbsent(named.schema().target(), target -> new IndexTable(this, named));
  }

  @Override
  public List<Entry> tables() {
    return loader.tables();
  }

  @Override
  public void confirm() {
    tables.values().forEach(IndexTable::confirm);
  }

  @Override
  public boolean refresh() {
    boolean isChanged = false;
    try {
      for (IndexTable table : tables.values()) {
        isChanged |= table.refresh();
      }
    } catch (ClusterException e) {
      // The failure that led here says more than this one.
      return false;
    }
    return isChanged;
  }

  @Override
  public void close() {
    requests.close();
  }

  ClusterClient cluster() {
    return cluster;
  }

  Requests requests() {
    return requests;
  }

  ColumnDeclarations declarations() {
    return setup.declarations();
  }

  TableReader newReader(ResolvedTable table) {
    return setup.readers().apply(table);
  }

  ClusterProfile profile() {
    return profile;
  }

  /** What the cluster can do, less what it has refused to this statement. */
  Set<Capability> capabilities() {
    Set<Capability> capabilities = profile.capabilities();
    capabilities.removeAll(refused);
    return capabilities;
  }

  /** Gives up, for this statement, the capabilities that a failure is due to, and returns them. */
  Set<Capability> giveUpCausesOf(ClusterException failure) {
    Set<Capability> causes = profile.learnFrom(failure);
    refused.addAll(causes);
    return causes;
  }

  JsonNode query(SourcePredicate predicate) {
    if (predicate instanceof SourcePredicate.Match match) {
      return Dsl.match(match.field().name(), match.words(), match.phrase());
    }
    if (predicate instanceof SourcePredicate.Positions positions) {
      // The first part also has any document without a sequence number.
      return Dsl.unscored(
          positions.start() == 0
              ? Dsl.not(Dsl.sequenceNumbers(positions.end(), Long.MAX_VALUE))
              : Dsl.sequenceNumbers(positions.start(), positions.end()));
    }
    return predicate instanceof SourcePredicate.QueryString search
        ? Dsl.queryString(search.query())
        : Searchability.withFixedK(
            setup.nativeQueries().apply(((SourcePredicate.Native) predicate).query()),
            capabilities().contains(Capability.KNN_K));
  }
}
