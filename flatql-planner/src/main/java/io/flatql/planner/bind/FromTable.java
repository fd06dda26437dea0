package io.flatql.planner.bind;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A table, subquery or function in a FROM clause, with the columns that it offers. */
final class FromTable {
  private final String alias;
  private final Supplier<List<Column>> listed;
  private final Function<String, Optional<Column>> finder;
  private final List<Source> sources;

  private FromTable(
      String alias,
      Supplier<List<Column>> listed,
      Function<String, Optional<Column>> finder,
      List<Source> sources) {
    this.alias = alias;
    this.listed = listed;
    this.finder = finder;
    this.sources = sources;
  }

  /** A table of the catalog, whose columns are looked at only when they are named. */
  static FromTable of(String alias, Source source) {
    Map<String, Column> known = new HashMap<>();
    Function<TableColumn, Column> offer =
        column ->
            known.computeIfAbsent(
                column.name(), name -> new Column(name, () -> source.column(column).orElseThrow()));
    return new FromTable(
        alias,
        () -> Items.map(source.table().columns(), offer),
        name -> source.table().column(name).map(offer),
        List.of(source));
  }

  static FromTable of(String alias, BoundQuery query, Lineage lineage) {
    List<Source> sources =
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
        Spelling.madeUnique(query.names(), isField),
        Items.map(query.columns(), symbol -> () -> symbol),
        sources);
  }

  static FromTable of(
      String alias, List<String> names, List<Supplier<Expr>> values, List<Source> sources) {
    List<String> unique = Spelling.madeUnique(names, position -> true);
    List<Column> columns =
        IntStream.range(0, unique.size())
            .mapToObj(i -> new Column(unique.get(i), values.get(i)))
            .toList();
    Map<String, Column> exactly = new HashMap<>();
    Map<String, Column> inAnyCase = new HashMap<>();
    for (Column column : columns) {
      exactly.put(column.name(), column);
      inAnyCase.putIfAbsent(Spelling.folded(column.name()), column);
    }
    return new FromTable(
        alias,
        () -> columns,
        name ->
            Optional.ofNullable(exactly.getOrDefault(name, inAnyCase.get(Spelling.folded(name)))),
        sources);
  }

  /** All the columns of a scope under one alias. A lone table keeps those that it does not list. */
  static FromTable of(String alias, Scope scope) {
    if (scope.tables().size() == 1) {
      FromTable only = scope.tables().get(0);
      return new FromTable(alias, only.listed, only.finder, only.sources);
    }
    return of(
        alias,
        scope.columnNames(),
        Items.map(scope.columns(), column -> column::value),
        scope.sources());
  }

  /** The same columns, all of them NULL. */
  FromTable asNulls() {
    Map<Column, Column> known = new HashMap<>();
    Function<Column, Column> blank =
        column ->
            known.computeIfAbsent(
                column,
                same -> new Column(column.name(), () -> Literal.nullOf(column.value().type())));
    return new FromTable(
        alias, () -> Items.map(columns(), blank), name -> find(name).map(blank), List.of());
  }

  String alias() {
    return alias;
  }

  /** The columns that {@code *} lists. */
  List<Column> columns() {
    return listed.get();
  }

  Optional<Column> find(String name) {
    return finder.apply(name);
  }

  /** The reads of catalog tables behind the columns. */
  List<Source> sources() {
    return sources;
  }
}
