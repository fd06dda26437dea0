package io.flatql.es.schema;

import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a statement knows of a table that it names. It outlives each attempt at the statement. */
final class NamedTable {
  /** How long the parts of a very large mapping that no cheap request shows are trusted. */
  private static final Duration LARGE_SCHEMA_LIFETIME = Duration.ofMinutes(5);

  private final String name;
  private final SchemaLoader loader;
  private final Set<String> requiredLists = ConcurrentHashMap.newKeySet();
  private final Set<String> fieldsWithoutHistory = ConcurrentHashMap.newKeySet();
  private volatile @Nullable TableSchema schema;
  private volatile boolean isFresh;
  private @Nullable String pointInTime;

  NamedTable(String name, SchemaLoader loader, @Nullable TableSchema cached) {
    this.name = name;
    this.loader = loader;
    boolean isUsable =
        cached != null && (cached.isSmall() || cached.age().compareTo(LARGE_SCHEMA_LIFETIME) < 0);
    this.schema = isUsable ? cached : null;
  }

  /** A table whose schema is that of its point in time, and is never loaded again. */
  NamedTable(String name, SchemaLoader loader, FrozenTable frozen) {
    this(name, loader, frozen.schema());
    this.isFresh = true;
    this.pointInTime = frozen.pointInTime();
    requiredLists.addAll(frozen.requiredLists());
  }

  /** The point in time of a frozen table. */
  Optional<String> pointInTime() {
    return Optional.ofNullable(pointInTime);
  }

  String name() {
    return name;
  }

  TableSchema schema() {
    TableSchema known = schema;
    if (known == null) {
      known = loader.load(name);
      schema = known;
      isFresh = true;
    }
    return known;
  }

  /** Whether the schema was loaded during the statement, and so needs no check. */
  boolean isFresh() {
    return isFresh;
  }

  /** The columns that the statement uses as lists. */
  Set<String> requiredLists() {
    return requiredLists;
  }

  /** Notes that what earlier statements found in a field, or in its members, does not count. */
  void ignoreEarlierReads(String field) {
    fieldsWithoutHistory.add(field);
  }

  private boolean ignoresEarlierReads(String field) {
    return fieldsWithoutHistory.stream()
        .anyMatch(ignored -> field.equals(ignored) || field.startsWith(ignored + "."));
  }

  /** The statement's lists, beyond those that are declared or that the sample shows. */
  Set<String> unsampledLists() {
    TableSchema current = schema();
    Set<String> lists = new HashSet<>(requiredLists);
    for (ConcreteIndex index : current.indices()) {
      current.notes(index).listsFoundByReads().stream()
          .filter(field -> !ignoresEarlierReads(field))
          .forEach(lists::add);
    }
    return lists;
  }

  /** Loads the schema again, and says whether it has changed. A table that is gone has. */
  boolean reload() {
    TableSchema before = schema();
    schema = null;
    try {
      return !schema().versions().equals(before.versions());
    } catch (QueryException e) {
      if (e.code() == ErrorCode.UNKNOWN_TABLE) {
        return true;
      }
      schema = before;
      throw e;
    }
  }
}
