package io.flatql.planner.bind;

import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ListType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all the clauses of one statement share while it is bound. */
final class Binding {
  final Catalog catalog;
  final Functions functions;
  final Instant now;
  final Lineage lineage;
  final Limits limits;

  private final Parameters parameters;
  private final DoubleParameters doubles = new DoubleParameters();
  private final List<CommonTable> commonTables = new ArrayList<>();
  private final Map<Expr, Symbol> elements = new HashMap<>();
  private int positionsRead;

  Binding(Catalog catalog, Functions functions, Parameters parameters, Instant now, Limits limits) {
    this(catalog, functions, parameters, now, new Lineage(), limits);
  }

  private Binding(
      Catalog catalog,
      Functions functions,
      Parameters parameters,
      Instant now,
      Lineage lineage,
      Limits limits) {
    this.lineage = lineage;
    this.limits = limits;
    this.catalog = catalog;
    this.functions = functions;
    this.parameters = parameters;
    this.now = now.truncatedTo(ChronoUnit.MICROS);
  }

  /** The same statement, for a stretch of text that has parameters of its own. */
  Binding with(Parameters own) {
    return new Binding(catalog, functions, own, now, lineage, limits);
  }

  Table table(Identifier name) {
    return Faults.at(name.span(), () -> catalog.table(name.text()));
  }

  Expr call(BuiltIn function, Expr... arguments) {
    return functions.scalar(function, List.of(arguments));
  }

  /** One symbol for the elements of a list, so that a test of them equals its repetition. */
  Symbol elementOf(Expr list) {
    return elements.computeIfAbsent(
        list, same -> new Symbol("element", ((ListType) list.type()).element()));
  }

  static boolean isParameter(SqlExpression expression) {
    return expression instanceof SqlExpression.PositionalParameter
        || expression instanceof SqlExpression.NamedParameter;
  }

  /** The value of a parameter. */
  Expr constant(SqlExpression parameter) {
    Expr value = JavaValues.constant(valueOf(parameter), functions);
    doubles.add(value);
    return value;
  }

  /** The members of a parameter's value, if that is a collection or an array. */
  Optional<List<Expr>> members(SqlExpression parameter) {
    Optional<List<Expr>> members = JavaValues.members(valueOf(parameter), functions);
    members.ifPresent(values -> values.forEach(doubles::add));
    return members;
  }

  /** The operands of one comparison or call, as {@link DoubleParameters} adapts them. */
  List<Expr> adapt(List<Expr> operands) {
    return doubles.adapt(operands, functions);
  }

  private @Nullable Object valueOf(SqlExpression parameter) {
    if (parameter instanceof SqlExpression.PositionalParameter positional) {
      positionsRead = Math.max(positionsRead, positional.index() + 1);
      return parameters.get(positional.index());
    }
    return parameters.get(((SqlExpression.NamedParameter) parameter).name());
  }

  void declared(CommonTable table) {
    commonTables.add(table);
  }

  /** Refuses surplus values, unless they may belong to a common table that nothing reads. */
  void checkParameterCount() {
    int given = parameters.positionalCount();
    if (given > positionsRead && commonTables.stream().allMatch(CommonTable::isUsed)) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "Too many parameter values: " + given + " given, " + positionsRead + " needed");
    }
  }
}
