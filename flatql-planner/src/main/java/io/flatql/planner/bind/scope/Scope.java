package io.flatql.planner.bind.scope;

import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The columns that a FROM clause offers.
 *
 * @param merged for each column joined by USING or NATURAL, the one that its bare name stands for
 */
public record Scope(List<FromTable> tables, Map<ScopeColumn, ScopeColumn> merged) {
  public static final Scope EMPTY = new Scope(List.of(), Map.of());

  public static Scope of(FromTable table) {
    return new Scope(List.of(table), Map.of());
  }

  public Scope and(Scope other) {
    Map<ScopeColumn, ScopeColumn> both = new HashMap<>(merged);
    both.putAll(other.merged);
    return new Scope(Items.concat(tables, other.tables), both);
  }

  /** This scope with one column in the place of two. */
  public Scope merging(ScopeColumn left, ScopeColumn right, ScopeColumn result) {
    Map<ScopeColumn, ScopeColumn> updated = new HashMap<>(merged);
    updated.replaceAll((column, target) -> target == left || target == right ? result : target);
    updated.put(left, result);
    updated.put(right, result);
    return new Scope(tables, updated);
  }

  /** Only the tables with the given alias, each with its own columns. */
  public Scope named(String alias) {
    return new Scope(
        tables.stream().filter(table -> table.alias().equalsIgnoreCase(alias)).toList(), Map.of());
  }

  /** The same tables, in which names find their objects and not their columns. */
  public Scope objects() {
    return new Scope(Items.map(tables, FromTable::objects), Map.of());
  }

  /** The columns that {@code *} lists. */
  public List<ScopeColumn> columns() {
    return tables.stream()
        .flatMap(table -> table.columns().stream())
        .map(this::unqualified)
        .distinct()
        .toList();
  }

  public ScopeColumn unqualified(ScopeColumn column) {
    return merged.getOrDefault(column, column);
  }

  public Optional<ScopeColumn> find(String name) {
    Map<ScopeColumn, String> found = new LinkedHashMap<>();
    for (FromTable table : tables) {
      table
          .find(name)
          .ifPresent(
              column ->
                  found.putIfAbsent(unqualified(column), table.alias() + "." + column.name()));
    }
    if (found.size() > 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "The column \""
              + name
              + "\" is ambiguous: it may be "
              + String.join(" or ", found.values()));
    }
    return found.keySet().stream().findFirst();
  }

  /** The column with exactly this dotted name, with or without a table's alias before it. */
  public Optional<ScopeColumn> find(List<Identifier> parts) {
    Optional<ScopeColumn> qualified =
        parts.size() == 1
            ? Optional.empty()
            : named(parts.get(0).text()).find(Identifiers.dotted(parts.subList(1, parts.size())));
    return qualified.or(() -> find(Identifiers.dotted(parts)));
  }

  public List<String> aliases() {
    return Items.map(tables, FromTable::alias);
  }

  public List<String> columnNames() {
    return Items.map(columns(), ScopeColumn::name);
  }

  public List<TableSource> sources() {
    return tables.stream().flatMap(table -> table.sources().stream()).toList();
  }
}
