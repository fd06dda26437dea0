package io.flatql.planner.bind.from;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.typing.ListArguments;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Names;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.syntax.SqlTable;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Binds UNNEST, range, generate_series and json_each in a FROM clause. Each makes rows of a list.
 */
final class TableFunctions {
  private static final List<String> NAMES =
      List.of("unnest", "range", "generate_series", "json_each");

  private TableFunctions() {}

  static BoundQuery bind(SqlTable.Function function, Environment environment) {
    String name = function.name();
    if (!NAMES.contains(name)) {
      throw QueryException.unknown(
          ErrorCode.UNKNOWN_FUNCTION,
          "table function",
          name,
          NAMES.stream().filter(known -> Names.isOneSlipFrom(name, known)).toList(),
          function.span());
    }
    BindContext binding = environment.binding();
    QueryBlock block = new QueryBlock(environment, Scope.EMPTY);
    List<Expr> arguments = block.in(ClauseKind.FROM).bind(function.arguments());
    if (arguments.isEmpty()) {
      throw BindErrors.invalid(name + " needs an argument", function.span());
    }
    List<Expr> lists =
        switch (name) {
          case "unnest" ->
              Items.map(arguments, argument -> ListArguments.toUnnest(argument, binding));
          case "json_each" -> List.of(jsonEntries(arguments, binding));
          default -> List.of(binding.functions.scalar(name, arguments));
        };

    PlanBuilder pipeline = block.pipeline(Values.ONE_ROW);
    Map<Symbol, Expr> elements = new LinkedHashMap<>();
    for (Expr list : lists) {
      Expr aligned = ListArguments.aligned(list, lists, binding.lineage);
      elements.put(ListArguments.element(list, binding.lineage), pipeline.ready(aligned));
    }
    List<Symbol> columns = new ArrayList<>(elements.keySet());
    List<String> names = new ArrayList<>(Collections.nCopies(columns.size(), name));
    Symbol ordinal = new Symbol("ordinality", ScalarType.BIGINT);
    if (function.withOrdinality()) {
      columns.add(ordinal);
      names.add(ordinal.name());
    }
    // MATCH on a member needs the position of its object. The optimiser drops it if it is unused.
    for (int i = 0; i < lists.size(); i++) {
      Symbol element = columns.get(i);
      binding
          .lineage
          .of(lists.get(i))
          .ifPresent(
              list -> binding.lineage.addPosition(element, new Lineage.Position(list, ordinal)));
    }
    BoundQuery rows =
        new BoundQuery(new Unnest(pipeline.plan(), elements, ordinal), columns, names);
    return name.equals("json_each") ? withEntriesSpread(rows, binding) : rows;
  }

  /** Takes a document and optionally a path in it. */
  private static Expr jsonEntries(List<Expr> arguments, BindContext binding) {
    return binding.functions.scalar(
        "json_entries",
        arguments.size() == 1
            ? arguments
            : List.of(binding.functions.scalar("json_extract", arguments)));
  }

  /** The rows, with the fields of their first column in its place. */
  private static BoundQuery withEntriesSpread(BoundQuery rows, BindContext binding) {
    Map<Symbol, Expr> columns = new LinkedHashMap<>();
    for (ScopeColumn field : Structs.fields(rows.columns().get(0), binding)) {
      Expr value = field.value();
      columns.put(new Symbol(field.name(), value.type()), value);
    }
    rows.columns().stream().skip(1).forEach(ordinal -> columns.put(ordinal, ordinal));
    List<Symbol> outputs = List.copyOf(columns.keySet());
    return new BoundQuery(
        new Project(rows.plan(), columns), outputs, Items.map(outputs, Symbol::name));
  }
}
