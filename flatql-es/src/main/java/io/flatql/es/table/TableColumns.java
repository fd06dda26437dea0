package io.flatql.es.table;

import io.flatql.es.catalog.TableSchema;
import io.flatql.es.check.ColumnUse;
import io.flatql.es.column.ColumnDeclarations;
import io.flatql.es.column.ColumnTypes;
import io.flatql.es.column.TypeScope;
import io.flatql.es.mapping.AlignedLeaf;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The columns that one attempt at a statement has taken from a table. Their types do not change
 * during the attempt. Thread-safe.
 */
final class TableColumns {
  private final NamedTable named;
  private final TableSchema schema;
  private final ColumnDeclarations declarations;
  private final ColumnTypes types;
  private final Map<String, TableColumn> taken = new LinkedHashMap<>();

  /** The names that the statement looked up, and the columns that they stand for. */
  private final Set<String> askedNames = new LinkedHashSet<>();

  private boolean hasStar;

  TableColumns(NamedTable named, ColumnDeclarations declarations) {
    this.named = named;
    this.schema = named.schema();
    this.declarations = declarations;
    this.types = currentTypes();
  }

  /** The types as they were when the attempt began. */
  ColumnTypes types() {
    return types;
  }

  /** The columns of {@code *}. */
  synchronized List<TableColumn> all() {
    hasStar = true;
    return Items.map(schema.listedNames(), this::take);
  }

  /** The column of that name that is a plain object, or the one that is not. */
  synchronized Optional<TableColumn> find(String name, boolean isObject) {
    List<String> spellings =
        schema.resolve(name).stream()
            .filter(column -> types.isPlainObject(column) == isObject)
            .toList();
    askedNames.add(name);
    askedNames.addAll(spellings);
    if (spellings.size() > 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "\"%s\" could be any of the columns %s of %s; spell it as one of them"
              .formatted(name, new TreeSet<>(spellings), named.name()));
    }
    return spellings.stream().findFirst().map(this::take);
  }

  /** The list as it lines up with those of the others that are leaves of the same objects. */
  TableColumn aligned(TableColumn list, List<TableColumn> beside) {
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

  /** The names of the columns taken. */
  synchronized List<String> names() {
    return List.copyOf(taken.keySet());
  }

  synchronized ColumnUse use() {
    return new ColumnUse(List.copyOf(askedNames), names(), hasStar);
  }

  /** The columns, taken or asked for, to which the indices give different types. */
  synchronized List<String> disputed() {
    return schema.mappings().size() == 1
        ? List.of()
        : dependencies().stream().filter(name -> TypeScope.isDisputed(schema, name)).toList();
  }

  /** A column whose type would now be another, as when it has been found to hold lists. */
  synchronized Optional<String> changed() {
    ColumnTypes current = currentTypes();
    return taken.values().stream()
        .filter(column -> !current.of(fields(column.name())).equals(column.type()))
        .map(TableColumn::name)
        .findFirst();
  }

  synchronized boolean hasChanged(TableColumn column) {
    return !currentTypes().of(fields(column.name())).equals(column.type());
  }

  /** Whether a later schema has the same indices, and maps these columns as they were bound. */
  synchronized boolean fit(TableSchema later) {
    if (!Items.map(later.indices(), ConcreteIndex::uuid)
            .equals(Items.map(schema.indices(), ConcreteIndex::uuid))
        || !later.rowsKey().equals(schema.rowsKey())) {
      return false;
    }
    Set<String> names = dependencies();
    for (int i = 0; i < later.indices().size(); i++) {
      IndexMapping before = schema.indices().get(i).mapping();
      IndexMapping after = later.indices().get(i).mapping();
      if (!names.stream().allMatch(name -> Objects.equals(before.field(name), after.field(name)))) {
        return false;
      }
    }
    return true;
  }

  private Set<String> topObjects(TableColumn column) {
    return schema.fields(column.name()).stream()
        .map(field -> AlignedLeaf.topObject(field.name()))
        .collect(Collectors.toSet());
  }

  private Set<String> dependencies() {
    Set<String> names = new LinkedHashSet<>(askedNames);
    names.addAll(taken.keySet());
    return names;
  }

  private ColumnTypes currentTypes() {
    return new ColumnTypes(schema, declarations, named.unsampledLists());
  }

  private List<MappedField> fields(String column) {
    return named.typeScope().fields(schema, column);
  }

  private TableColumn take(String name) {
    return taken.computeIfAbsent(
        name, key -> new TableColumn(name, types.of(fields(name)), name.equals("_id"), name));
  }
}
