package io.flatql.planner.bind.scope;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.constant.DoubleParameters;
import io.flatql.planner.bind.constant.JavaValues;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.Views;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What all the clauses of one statement share while it is bound. */
public final class BindContext {
  public final Catalog catalog;
  public final Functions functions;
  public final Views views;
  public final LookAhead lookAhead;
  public final Instant now;
  public final Lineage lineage;
  public final StatementLimits limits;

  private final Parameters parameters;
  private final DoubleParameters doubles = new DoubleParameters();
  private final List<BooleanSupplier> commonTablesUsed = new ArrayList<>();
  private final Map<Expr, Symbol> elements = new HashMap<>();
  private final Map<StructType.Field, Symbol> lambdaParameters = new HashMap<>();
  private int positionsRead;

  public BindContext(
      Catalog catalog,
      Functions functions,
      Views views,
      LookAhead lookAhead,
      Parameters parameters,
      Instant now,
      StatementLimits limits) {
    this(catalog, functions, views, lookAhead, parameters, now, new Lineage(), limits);
  }

  private BindContext(
      Catalog catalog,
      Functions functions,
      Views views,
      LookAhead lookAhead,
      Parameters parameters,
      Instant now,
      Lineage lineage,
      StatementLimits limits) {
    this.lineage = lineage;
    this.limits = limits;
    this.catalog = catalog;
    this.functions = functions;
    this.views = views;
    this.lookAhead = lookAhead;
    this.parameters = parameters;
    this.now = now.truncatedTo(ChronoUnit.MICROS);
  }

  /** The same statement, for a stretch of text that has parameters of its own. */
  public BindContext with(Parameters own) {
    return new BindContext(catalog, functions, views, lookAhead, own, now, lineage, limits);
  }

  /** The same statement, for the definition of a view. */
  public BindContext insideView(String name) {
    return new BindContext(
        catalog, functions, views.inside(name), lookAhead, Parameters.NONE, now, lineage, limits);
  }

  /** One symbol for each name and type, so that a lambda equals its repetition in GROUP BY. */
  public Symbol lambdaParameter(String name, SqlType type) {
    return lambdaParameters.computeIfAbsent(
        new StructType.Field(name, type), same -> new Symbol(name, type));
  }

  public Table table(Identifier name) {
    return BindErrors.at(name.span(), () -> catalog.table(name.text()));
  }

  public Expr call(BuiltIn function, Expr... arguments) {
    return functions.scalar(function, List.of(arguments));
  }

  /** One symbol for the elements of a list, so that a test of them equals its repetition. */
  public Symbol elementOf(Expr list) {
    return elements.computeIfAbsent(
        list, same -> new Symbol("element", ((ListType) list.type()).element()));
  }

  public static boolean isParameter(SqlExpression expression) {
    return expression instanceof SqlExpression.PositionalParameter
        || expression instanceof SqlExpression.NamedParameter;
  }

  /** The value of a parameter. */
  public Expr constant(SqlExpression parameter) {
    Expr value = JavaValues.constant(valueOf(parameter), functions);
    doubles.add(value);
    return value;
  }

  /** The members of a parameter's value, if that is a collection or an array. */
  public Optional<List<Expr>> members(SqlExpression parameter) {
    Optional<List<Expr>> members = JavaValues.members(valueOf(parameter), functions);
    members.ifPresent(values -> values.forEach(doubles::add));
    return members;
  }

  /** The query in the source's own terms, if the expression is a parameter that holds one. */
  public Optional<SourcePredicate> nativeQuery(SqlExpression expression) {
    return isParameter(expression) && valueOf(expression) instanceof SourcePredicate query
        ? Optional.of(query)
        : Optional.empty();
  }

  /** The operands of one comparison or call, as {@link DoubleParameters} adapts them. */
  public List<Expr> adapt(List<Expr> operands) {
    return doubles.adapt(operands, functions);
  }

  private @Nullable Object valueOf(SqlExpression parameter) {
    if (parameter instanceof SqlExpression.PositionalParameter positional) {
      positionsRead = Math.max(positionsRead, positional.index() + 1);
      return parameters.get(positional.index());
    }
    return parameters.get(((SqlExpression.NamedParameter) parameter).name());
  }

  public void noteCommonTable(BooleanSupplier isUsed) {
    commonTablesUsed.add(isUsed);
  }

  /** Refuses surplus values, unless they may belong to a common table that nothing reads. */
  public void checkParameterCount() {
    int given = parameters.positionalCount();
    if (given > positionsRead
        && commonTablesUsed.stream().allMatch(BooleanSupplier::getAsBoolean)) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "Too many parameter values: " + given + " given, " + positionsRead + " needed");
    }
  }
}
