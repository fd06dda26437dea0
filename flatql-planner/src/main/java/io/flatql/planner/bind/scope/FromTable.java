package io.flatql.planner.bind.scope;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.syntax.Identifiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A table, subquery or function in a FROM clause, with the columns that it offers. */
public final class FromTable {
  private final String alias;
  private final Supplier<List<ScopeColumn>> listed;
  private final Function<String, Optional<ScopeColumn>> finder;
  private final Function<String, Optional<ScopeColumn>> objects;
  private final List<TableSource> sources;

  private FromTable(
      String alias,
      Supplier<List<ScopeColumn>> listed,
      Function<String, Optional<ScopeColumn>> finder,
      Function<String, Optional<ScopeColumn>> objects,
      List<TableSource> sources) {
    this.alias = alias;
    this.listed = listed;
    this.finder = finder;
    this.objects = objects;
    this.sources = sources;
  }

  /** A table of the catalog, whose columns are looked at only when they are named. */
  public static FromTable of(String alias, TableSource source) {
    Map<String, ScopeColumn> known = new HashMap<>();
    Function<TableColumn, ScopeColumn> offer =
        column ->
            known.computeIfAbsent(
                column.name(),
                name -> new ScopeColumn(name, () -> source.column(column).orElseThrow()));
    return new FromTable(
        alias,
        () -> Items.map(source.table().columns(), offer),
        name -> source.table().column(name).map(offer),
        name -> source.table().object(name).map(offer),
        List.of(source));
  }

  public static FromTable of(String alias, BoundQuery query, Lineage lineage) {
    List<TableSource> sources =
        query.columns().stream()
            .flatMap(column -> lineage.of(column).stream())
            .map(Lineage.Origin::source)
            .distinct()
            .toList();
    // An index may have fields that differ by case alone, and they keep their names.
    IntPredicate isField =
        i ->
            lineage
                .of(query.columns().get(i))
                .filter(origin -> origin.column().name().equals(query.names().get(i)))
                .isPresent();
    return of(
        alias,
        Identifiers.madeUnique(query.names(), isField),
        Items.map(query.columns(), symbol -> () -> symbol),
        sources);
  }

  public static FromTable of(
      String alias, List<String> names, List<Supplier<Expr>> values, List<TableSource> sources) {
    List<String> unique = Identifiers.madeUnique(names, position -> true);
    List<ScopeColumn> columns =
        IntStream.range(0, unique.size())
            .mapToObj(i -> new ScopeColumn(unique.get(i), values.get(i)))
            .toList();
    Map<String, ScopeColumn> exactly = new HashMap<>();
    Map<String, ScopeColumn> inAnyCase = new HashMap<>();
    for (ScopeColumn column : columns) {
      exactly.put(column.name(), column);
      inAnyCase.putIfAbsent(Identifiers.folded(column.name()), column);
    }
    return new FromTable(
        alias,
        () -> columns,
        name ->
            Optional.ofNullable(
                exactly.getOrDefault(name, inAnyCase.get(Identifiers.folded(name)))),
        name -> Optional.empty(),
        sources);
  }

  /** All the columns of a scope under one alias. A lone table keeps those that it does not list. */
  public static FromTable of(String alias, Scope scope) {
    if (scope.tables().size() == 1) {
      FromTable only = scope.tables().get(0);
      return new FromTable(alias, only.listed, only.finder, only.objects, only.sources);
    }
    return of(
        alias,
        scope.columnNames(),
        Items.map(scope.columns(), column -> column::value),
        scope.sources());
  }

  /** The same columns, all of them NULL. */
  public FromTable asNulls() {
    Map<ScopeColumn, ScopeColumn> known = new HashMap<>();
    Function<ScopeColumn, ScopeColumn> blank =
        column ->
            known.computeIfAbsent(
                column,
                same ->
                    new ScopeColumn(column.name(), () -> Literal.nullOf(column.value().type())));
    return new FromTable(
        alias,
        () -> Items.map(columns(), blank),
        name -> find(name).map(blank),
        name -> objects.apply(name).map(blank),
        List.of());
  }

  /** The same table, in which names find its objects and not its columns. */
  FromTable objects() {
    return new FromTable(alias, listed, objects, objects, sources);
  }

  public String alias() {
    return alias;
  }

  /** The columns that {@code *} lists. */
  public List<ScopeColumn> columns() {
    return listed.get();
  }

  Optional<ScopeColumn> find(String name) {
    return finder.apply(name);
  }

  /** The reads of catalog tables behind the columns. */
  List<TableSource> sources() {
    return sources;
  }
}
