package io.flatql.es.table;

import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.column.TypeScope;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.snapshot.PointInTime;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds the schema of a table that a statement names. It outlives each attempt at the statement.
 */
final class NamedTable {
  private final String name;
  private final SchemaLoader loader;
  private final Set<String> requiredLists = ConcurrentHashMap.newKeySet();
  private final Set<String> fieldsWithoutHistory = ConcurrentHashMap.newKeySet();
  private volatile @Nullable TableSchema schema;
  private volatile boolean isCurrent;
  private TypeScope typeScope = new TypeScope();
  private @Nullable PointInTime frozenAt;

  NamedTable(String name, SchemaLoader loader, @Nullable TableSchema cached) {
    this.name = name;
    this.loader = loader;
    this.schema = cached;
  }

  /** A table whose schema is that of its point in time, and is never loaded again. */
  NamedTable(String name, SchemaLoader loader, FrozenTable frozen) {
    this(name, loader, frozen.schema());
    this.isCurrent = true;
    this.frozenAt = new PointInTime(frozen.pointInTime());
    this.typeScope = TypeScope.of(frozen.typeScope());
    requiredLists.addAll(frozen.requiredLists());
  }

  /** The point in time of a frozen table. */
  @Nullable PointInTime frozenAt() {
    return frozenAt;
  }

  /** Whether the schema is that of a point in time which several statements share. */
  boolean isFrozen() {
    return frozenAt != null;
  }

  TypeScope typeScope() {
    return typeScope;
  }

  String name() {
    return name;
  }

  TableSchema schema() {
    TableSchema known = schema;
    if (known == null) {
      known = loader.load(name);
      schema = known;
      isCurrent = true;
    }
    return known;
  }

  /** The schema, or null if the last load found no such table. */
  @Nullable TableSchema loadedSchema() {
    return schema;
  }

  /** Whether the schema was loaded, or has passed a check, during the statement. */
  boolean isCurrent() {
    return isCurrent;
  }

  void markCurrent() {
    isCurrent = true;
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
      TableSchema after = loader.reload(name);
      schema = after;
      isCurrent = true;
      return !after.versions().equals(before.versions()) || !after.target().equals(before.target());
    } catch (QueryException e) {
      if (e.code() == ErrorCode.UNKNOWN_TABLE) {
        return true;
      }
      schema = before;
      throw e;
    }
  }
}
