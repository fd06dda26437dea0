package io.flatql.planner.aggregate;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * An aggregate in two steps. The partial step counts, sums and finds extremes over one table. It
 * also groups by whatever else the final step reads of that table, so the final step can compute
 * any function of those values.
 *
 * <pre>
 * sum(2 * x) BY lower(k)    is   2 * sum(s) BY lower(k)   over   s = sum(x) BY k
 * count(DISTINCT x)         is   count(DISTINCT x)        over   the groups of x
 * median(x)                 has no such form
 * </pre>
 */
public final class PartialAggregate {
  private final List<Symbol> table;
  private final PartialStep step;
  private final Functions functions;
  private final PartialMeasures measures;
  private final MeasureAlgebra algebra;
  private final Map<Expr, Symbol> partialKeys = new LinkedHashMap<>();
  private final Map<Symbol, Expr> finalKeys = new LinkedHashMap<>();
  private final Map<AggregateCall, Symbol> finalCalls = new LinkedHashMap<>();
  private final Map<Symbol, Expr> results = new LinkedHashMap<>();
  private boolean readsGroupsAsRows;
  private Expr hasRows = Literal.TRUE;

  private PartialAggregate(
      List<Symbol> table, boolean nullable, PartialStep step, Functions functions) {
    this.table = table;
    this.step = step;
    this.functions = functions;
    this.measures = new PartialMeasures(table, nullable, step, functions);
    this.algebra = new MeasureAlgebra(measures, step.prefersColumns(), functions);
  }

  /**
   * Splits the aggregate, unless one of its calls would change if the table's rows were merged.
   *
   * @param table the columns of the rows that the partial step merges
   * @param between what the plan computes between the two steps, such as join conditions
   * @param nullable whether a join between the steps may put NULLs in place of the table's row
   */
  public static Optional<PartialAggregate> of(
      Aggregate aggregate,
      List<Symbol> table,
      List<Expr> between,
      boolean nullable,
      PartialStep step,
      Functions functions) {
    PartialAggregate split = new PartialAggregate(table, nullable, step, functions);
    split.finalKeys.putAll(aggregate.keys());
    aggregate.keys().keySet().forEach(key -> split.results.put(key, key));
    for (Map.Entry<Symbol, AggregateCall> call : aggregate.calls().entrySet()) {
      Optional<Expr> result = split.result(call.getValue());
      if (result.isEmpty()) {
        return Optional.empty();
      }
      split.results.put(call.getKey(), Coercions.cast(result.get(), call.getValue().type()));
    }
    split.algebra.overflowChecks().forEach(check -> split.merge(BuiltIn.MAX, check));
    aggregate.keys().values().forEach(key -> split.groupBy(key, true));
    between.forEach(expr -> split.groupBy(expr, false));
    split
        .finalCalls
        .keySet()
        .forEach(call -> call.inputs().forEach(input -> split.groupBy(input, false)));
    // Without keys, the partial step gives a row even for an empty table.
    if (split.partialKeys.isEmpty()
        && (split.readsGroupsAsRows
            || !aggregate.keys().isEmpty()
            || split.measures.calls().isEmpty())) {
      split.hasRows = PartialMeasures.isPositive(split.measures.rows(List.of()));
    }
    return Optional.of(split);
  }

  public Map<Symbol, Expr> partialKeys() {
    Map<Symbol, Expr> keys = new LinkedHashMap<>();
    partialKeys.forEach((key, symbol) -> keys.put(symbol, key));
    return keys;
  }

  public Map<Symbol, AggregateCall> partialCalls() {
    return measures.calls();
  }

  /** The partial step over the table's rows. */
  public Aggregate partial(PlanNode rows) {
    return new Aggregate(rows, partialKeys(), partialCalls());
  }

  /** An expression that stands between the steps, as it reads the partial step's keys. */
  public Expr overPartial(Expr expr) {
    return Exprs.replace(expr, partialKeys);
  }

  /** The final step, over rows that hold the partial results. It has the aggregate's outputs. */
  public Project finish(PlanNode partialRows) {
    Map<Symbol, Expr> keys = new LinkedHashMap<>(finalKeys);
    keys.replaceAll((symbol, key) -> overPartial(key));
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    finalCalls.forEach((call, symbol) -> calls.put(symbol, call.map(this::overPartial)));
    return new Project(
        new Aggregate(Filter.of(partialRows, List.of(hasRows)), keys, calls), results);
  }

  /** The call's value, from calls of the final step. */
  private Optional<Expr> result(AggregateCall call) {
    List<Expr> filter = Exprs.conjuncts(call.filter());
    Expr value = call.arguments().isEmpty() ? Literal.of(1) : call.arguments().get(0);
    boolean isLeast = call.is(BuiltIn.MIN) || call.is(BuiltIn.BOOL_AND);
    if (call.arguments().size() == 1
        && (isLeast || call.is(BuiltIn.MAX) || call.is(BuiltIn.BOOL_OR))) {
      List<Expr> extremes =
          Items.map(
              algebra.extremes(isLeast, value, filter),
              (Expr each) -> merge(isLeast ? BuiltIn.MIN : BuiltIn.MAX, each));
      return Optional.of(
          combine(
              extremes,
              call.type(),
              all -> functions.scalar(isLeast ? BuiltIn.LEAST : BuiltIn.GREATEST, all)));
    }
    if (call.distinct()) {
      readsGroupsAsRows = true;
      return Optional.of(finalCall(call));
    }
    boolean isSummable = value.type().isNumeric() || value.type() == ScalarType.BOOLEAN;
    if (call.arguments().size() > 1) {
      return Optional.empty();
    } else if (call.is(BuiltIn.COUNT)) {
      return Optional.of(count(value, filter));
    } else if (isSummable && (call.is(BuiltIn.SUM) || call.is(BuiltIn.COUNT_IF))) {
      return Optional.of(sum(value, filter));
    } else if (isSummable && call.is(BuiltIn.AVG) && call.type() == ScalarType.DOUBLE) {
      List<Expr> parts = List.of(sum(value, filter), count(value, filter));
      return Optional.of(
          functions.scalar(
              BuiltIn.DIVIDE, Items.map(parts, part -> Coercions.cast(part, ScalarType.DOUBLE))));
    }
    return Optional.empty();
  }

  private Expr count(Expr value, List<Expr> filter) {
    Expr total = total(algebra.counts(value, filter), ScalarType.BIGINT);
    return new Coalesce(List.of(total, Literal.of(0)));
  }

  private Expr sum(Expr value, List<Expr> filter) {
    return total(algebra.sums(value, filter), measures.sumType(value));
  }

  /** The sum of terms over all partial rows; NULL if every term is. */
  private Expr total(List<Expr> terms, SqlType type) {
    List<Expr> sums =
        Items.map(terms, (Expr term) -> Coercions.cast(merge(BuiltIn.SUM, term), type));
    Expr zero = Coercions.cast(Literal.of(0), type);
    return combine(
        sums,
        type,
        all ->
            Case.of(
                new IsNull(new Coalesce(all)),
                Literal.nullOf(type),
                all.stream()
                    .<Expr>map(sum -> new Coalesce(List.of(sum, zero)))
                    .reduce(
                        (a, b) ->
                            Coercions.cast(functions.scalar(BuiltIn.PLUS, List.of(a, b)), type))
                    .orElseThrow()));
  }

  private static Expr combine(List<Expr> parts, SqlType type, Function<List<Expr>, Expr> several) {
    return parts.isEmpty()
        ? Literal.nullOf(type)
        : parts.size() == 1 ? parts.get(0) : several.apply(parts);
  }

  private Symbol merge(BuiltIn function, Expr partial) {
    readsGroupsAsRows |= function != BuiltIn.SUM && !measures.readsPartial(partial);
    return finalCall(functions.aggregate(function, List.of(partial)));
  }

  private Symbol finalCall(AggregateCall call) {
    return finalCalls.computeIfAbsent(call, key -> new Symbol(call.toString(), call.type()));
  }

  /** Makes keys of the largest parts of the expression that the partial step can group by. */
  private void groupBy(Expr expr, boolean isComputedForEveryRow) {
    if (!measures.readsTable(expr) || partialKeys.containsKey(expr)) {
      return;
    }
    if (expr instanceof Symbol column) {
      partialKeys.put(column, column);
    } else if (Exprs.readsOnly(expr, table)
        && (isComputedForEveryRow || Fallibility.cannotFail(expr))
        && measures.survivesPadding(expr)
        && step.groupsBy(expr)) {
      partialKeys.put(expr, new Symbol(expr.toString(), expr.type()));
    } else {
      expr.children().forEach(child -> groupBy(child, false));
    }
  }
}
