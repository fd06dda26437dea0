package io.flatql.planner.bind.scope;

import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.syntax.Identifiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table, subquery or function in a FROM clause, with the columns that it offers. */
public final class FromTable {
  /** The columns of an index that say which document a row is, and how well it matches. */
  public static final Set<String> METADATA = Set.of("_id", "_index", "_routing", "_score");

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

  /**
   * A view. If its columns come from one table, whose rows it does not merge, that table's {@link
   * #METADATA} can be named too. So can {@code _source} and the objects, unless the view leaves out
   * a column that they would show.
   */
  public static FromTable ofView(String alias, BoundQuery query, Lineage lineage) {
    FromTable listed = of(alias, query, lineage);
    if (listed.sources.size() != 1) {
      return listed;
    }
    TableSource source = listed.sources.get(0);
    Table table = source.table();
    Set<String> shown =
        query.columns().stream()
            .flatMap(column -> lineage.of(column).stream())
            .map(origin -> origin.column().name())
            .collect(Collectors.toSet());
    Predicate<String> showsAllUnder =
        prefix ->
            table.columns().stream()
                .map(TableColumn::name)
                .allMatch(name -> !name.startsWith(prefix) || shown.contains(name));
    Map<String, ScopeColumn> known = new HashMap<>();
    Function<TableColumn, Optional<ScopeColumn>> draw =
        column ->
            source
                .column(column)
                .map(
                    symbol ->
                        known.computeIfAbsent(
                            column.name(), name -> new ScopeColumn(name, () -> symbol)));
    Predicate<String> isPassedOn =
        name -> METADATA.contains(name) || (name.equals("_source") && showsAllUnder.test(""));
    return new FromTable(
        alias,
        listed.listed,
        name ->
            listed
                .find(name)
                .or(
                    () ->
                        Optional.of(Identifiers.folded(name))
                            .filter(isPassedOn)
                            .flatMap(table::column)
                            .flatMap(draw)),
        name ->
            table
                .object(name)
                .filter(
                    object ->
                        table.columns().stream()
                                .anyMatch(column -> column.name().startsWith(object.name() + "."))
                            ? showsAllUnder.test(object.name() + ".")
                            : showsAllUnder.test(""))
                .flatMap(draw),
        listed.sources);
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
