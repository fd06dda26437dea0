package io.flatql.planner.bind;

import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Values;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of SHOW and DESCRIBE. */
final class Descriptions {
  private static final List<String> OF_TABLES = List.of("name", "kind");
  private static final List<String> OF_FUNCTIONS = List.of("name", "kind", "description");
  private static final List<String> OF_COLUMNS =
      List.of("column_name", "column_type", "mapping_type", "is_list", "pushdown");

  private Descriptions() {}

  static BoundQuery tables(BindContext binding, @Nullable String likePattern) {
    Map<String, String> kinds = new LinkedHashMap<>();
    binding.views.names().forEach(view -> kinds.put(view, "view"));
    binding.catalog.tables().stream()
        .filter(table -> binding.views.find(table.name()).isEmpty())
        .forEach(table -> kinds.put(table.name(), table.kind()));
    BoundQuery tables =
        rows(
            OF_TABLES,
            Items.map(
                kinds.entrySet(),
                table -> List.of(Literal.of(table.getKey()), Literal.of(table.getValue()))));
    return namedLike(tables, likePattern, binding);
  }

  static BoundQuery functions(BindContext binding, @Nullable String likePattern) {
    List<List<Expr>> rows =
        Items.map(
            List.copyOf(binding.functions.names()),
            name -> row(name, binding.functions.find(name).orElseThrow()));
    return namedLike(rows(OF_FUNCTIONS, rows), likePattern, binding);
  }

  static BoundQuery of(Table table) {
    return rows(
        OF_COLUMNS,
        Items.map(
            table.columns(), column -> row(column.name(), column.type(), table.storage(column))));
  }

  static BoundQuery of(BoundQuery query) {
    List<SqlType> types = query.types();
    return rows(
        OF_COLUMNS,
        IntStream.range(0, types.size())
            .mapToObj(i -> row(query.names().get(i), types.get(i), new Table.Storage("", "")))
            .toList());
  }

  private static List<Expr> row(String name, SqlType type, Table.Storage storage) {
    return List.of(
        Literal.of(name),
        Literal.of(type.toString()),
        textOrNull(storage.mapping()),
        type instanceof ListType ? Literal.TRUE : Literal.FALSE,
        textOrNull(storage.pushdown()));
  }

  private static List<Expr> row(String name, FunctionDefinition function) {
    String kind = function.kind().name().toLowerCase(Locale.ROOT);
    return List.of(Literal.of(name), Literal.of(kind), Literal.of(function.help()));
  }

  private static BoundQuery namedLike(
      BoundQuery rows, @Nullable String likePattern, BindContext binding) {
    if (likePattern == null) {
      return rows;
    }
    Expr matches = binding.call(BuiltIn.ILIKE, rows.columns().get(0), Literal.of(likePattern));
    return rows.withPlan(new Filter(rows.plan(), matches));
  }

  private static Literal textOrNull(String text) {
    return text.isEmpty() ? Literal.nullOf(ScalarType.VARCHAR) : Literal.of(text);
  }

  private static BoundQuery rows(List<String> names, List<List<Expr>> rows) {
    List<Symbol> columns =
        Items.map(
            names,
            name ->
                new Symbol(name, name.equals("is_list") ? ScalarType.BOOLEAN : ScalarType.VARCHAR));
    return new BoundQuery(new Values(columns, rows), columns, names);
  }
}
