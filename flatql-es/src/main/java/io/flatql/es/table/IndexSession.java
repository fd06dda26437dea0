package io.flatql.es.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.source.SourceTable;
import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.es.column.ColumnDeclarations;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.FullTextQueries;
import io.flatql.es.pushdown.KnnHandle;
import io.flatql.es.pushdown.PredicateColumn;
import io.flatql.es.pushdown.SearchColumn;
import io.flatql.es.pushdown.Searchability;
import io.flatql.es.snapshot.PointInTime;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Resolves the table names of one statement against the cluster. Each attempt at the statement gets
 * new tables.
 */
public final class IndexSession implements SourceSession {
  private static final int MOST_ATTEMPTS_TO_FREEZE = 5;

  /**
   * The parts that a session is given.
   *
   * @param nativeQueries gives the JSON of a query that was built with the client
   */
  public record Setup(
      ColumnDeclarations declarations,
      TableReader reader,
      Function<Object, JsonNode> nativeQueries) {
    /** The handle of the predicate's column. A hit that matches it lists the name. */
    SearchColumn column(String name, SourcePredicate predicate, Set<Capability> capabilities) {
      return predicate instanceof SourcePredicate.Nearest nearest
          ? KnnHandle.of(nearest, capabilities.contains(Capability.KNN_K))
          : new PredicateColumn(
              name,
              query(predicate, capabilities),
              !(predicate instanceof SourcePredicate.Positions));
    }

    private JsonNode query(SourcePredicate predicate, Set<Capability> capabilities) {
      if (predicate instanceof SourcePredicate.Match match) {
        return FullTextQueries.of(match);
      }
      if (predicate instanceof SourcePredicate.MemberMatch members) {
        return Dsl.nested(members.objects().name(), FullTextQueries.of(members.match()));
      }
      if (predicate instanceof SourcePredicate.Positions positions) {
        // The first part also has any document without a sequence number.
        return Dsl.unscored(
            positions.start() == 0
                ? Dsl.not(Dsl.sequenceNumbers(positions.end(), Long.MAX_VALUE))
                : Dsl.sequenceNumbers(positions.start(), positions.end()));
      }
      return predicate instanceof SourcePredicate.QueryString search
          ? FullTextQueries.of(search)
          : Searchability.withFixedK(
              nativeQueries.apply(((SourcePredicate.Native) predicate).query()),
              capabilities.contains(Capability.KNN_K));
    }
  }

  private final ClusterAccess access;
  private final SchemaLoader loader;
  private final Setup setup;
  private final Map<String, NamedTable> names = new HashMap<>();

  /** By target, so that two spellings of one name are one table. */
  private final Map<String, IndexTable> tables = new LinkedHashMap<>();

  private BoundAttempt attempt;

  public IndexSession(ClusterClient cluster, Setup setup, Requests requests) {
    this.access = new ClusterAccess(cluster, requests);
    this.loader = new SchemaLoader(access.requests(), access.cache(), access.profile());
    this.setup = setup;
    this.attempt = new BoundAttempt(access);
  }

  /** A session that reads the frozen tables, whatever has become of their indices since. */
  public IndexSession(ClusterClient cluster, Setup setup, Requests requests, FrozenTables frozen) {
    this(
        cluster, new Setup(frozen.declarations(), setup.reader(), setup.nativeQueries()), requests);
    frozen.byName().forEach((name, table) -> names.put(name, new NamedTable(name, loader, table)));
  }

  /**
   * Freezes the tables of the last attempt: each gets a point in time, and a schema that was the
   * same before and after that opened. The caller closes the result.
   */
  public FrozenTables freeze(Duration keepAlive) {
    Map<NamedTable, JsonNode> filters = new HashMap<>();
    Map<String, NamedTable> bound = new HashMap<>();
    names.forEach(
        (name, named) -> {
          IndexTable table = tables.get(named.schema().target());
          if (table != null) {
            bound.put(name, table.named());
            filters.put(table.named(), table.indexFilter());
          }
        });
    for (int attempts = 0; attempts < MOST_ATTEMPTS_TO_FREEZE; attempts++) {
      Map<NamedTable, PointInTime> points = openPointsInTime(filters, keepAlive);
      if (filters.keySet().stream().noneMatch(NamedTable::reload)) {
        Map<String, FrozenTable> byName = new HashMap<>();
        bound.forEach(
            (name, named) ->
                byName.put(
                    name, FrozenTable.of(named, Objects.requireNonNull(points.get(named)).id())));
        points.values().forEach(access.pointsInTime()::disown);
        return new FrozenTables(byName, setup.declarations(), keepAlive);
      }
      Set.copyOf(points.values()).forEach(access.pointsInTime()::close);
    }
    throw new QueryException(
        ErrorCode.SCHEMA_CHANGED,
        "The indices or the mappings of "
            + String.join(" or ", tables.keySet())
            + " keep changing; try again");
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
  public void expect(Supplier<Set<String>> tableNames) {
    loader.expect(tableNames);
  }

  @Override
  public SourceTable table(String name) {
    if (attempt.isOutdated()) {
      attempt.close();
      tables.clear();
      attempt = new BoundAttempt(access);
    }
    NamedTable named =
        names.computeIfAbsent(name, key -> new NamedTable(name, loader, access.cache().get(name)));
    return tables.computeIfAbsent(
        named.schema().target(), target -> new IndexTable(attempt, setup, named));
  }

  @Override
  public List<Entry> tables() {
    return loader.tables();
  }

  @Override
  public void confirm() {
    attempt.guard().confirm();
    tables.values().forEach(IndexTable::confirm);
  }

  @Override
  public boolean refresh() {
    try {
      tables.values().forEach(IndexTable::refresh);
    } catch (ReplanException changed) {
      return true;
    } catch (ClusterException e) {
      // The failure that led here says more than this one.
      return false;
    }
    return attempt.isOutdated();
  }

  @Override
  public void close() {
    attempt.close();
    access.close();
  }

  /**
   * Tables that show the same rows get one point in time, of the indices that any of them wants.
   */
  private Map<NamedTable, PointInTime> openPointsInTime(
      Map<NamedTable, JsonNode> filters, Duration keepAlive) {
    Map<NamedTable, PointInTime> points = new HashMap<>();
    for (List<NamedTable> alike :
        filters.keySet().stream()
            .collect(Collectors.groupingBy(named -> named.schema().rowsKey()))
            .values()) {
      JsonNode filter =
          Dsl.or(Items.map(alike, named -> Objects.requireNonNull(filters.get(named))));
      PointInTime point =
          access
              .pointsInTime()
              .open(
                  alike.get(0).schema().target(),
                  filter.equals(Dsl.ALL) ? null : filter,
                  keepAlive,
                  request -> request);
      alike.forEach(named -> points.put(named, point));
    }
    return points;
  }
}
