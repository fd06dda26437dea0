package io.flatql.planner.aggregate;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Nulls;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.SqlType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The calls of a partial step. Each method gives the value of one measure in one partial row, or
 * NULL if none of that row's documents takes part in it. What the step cannot compute is left in
 * the returned expression, and so becomes a key of the step.
 */
final class PartialMeasures {
  private final List<Symbol> table;
  private final boolean nullable;
  private final PartialStep step;
  private final Functions functions;
  private final Map<AggregateCall, Symbol> calls = new LinkedHashMap<>();

  PartialMeasures(List<Symbol> table, boolean nullable, PartialStep step, Functions functions) {
    this.table = table;
    this.nullable = nullable;
    this.step = step;
    this.functions = functions;
  }

  static Expr isPositive(Expr count) {
    return new Comparison(Comparison.Operator.GREATER, count, Literal.of(0));
  }

  Map<Symbol, AggregateCall> calls() {
    Map<Symbol, AggregateCall> bySymbol = new LinkedHashMap<>();
    calls.forEach((call, symbol) -> bySymbol.put(symbol, call));
    return bySymbol;
  }

  boolean readsTable(Expr expr) {
    return !Collections.disjoint(Exprs.symbols(expr), table);
  }

  boolean readsPartial(Expr expr) {
    return !Collections.disjoint(Exprs.symbols(expr), calls.values());
  }

  /** Whether the expression can be computed below a join that may put NULL in its place. */
  boolean survivesPadding(Expr expr) {
    return !nullable || Nulls.isNullWithItsColumns(expr);
  }

  SqlType sumType(Expr value) {
    return functions.aggregate(BuiltIn.SUM, List.of(value)).type();
  }

  /** Whether the step computes the whole measure. */
  boolean computes(BuiltIn function, Expr value, List<Expr> filter) {
    return readsTable(value) && computes(call(function, List.of(value), filter));
  }

  /** The number of rows that meet the conditions; 0 or NULL for none. */
  Expr rows(List<Expr> conditions) {
    // Counting a column costs a source less than counting under a filter does.
    for (Expr condition : conditions) {
      if (condition instanceof Not not
          && not.operand() instanceof IsNull test
          && test.operand() instanceof Symbol column) {
        List<Expr> others = conditions.stream().filter(other -> !other.equals(condition)).toList();
        Optional<Expr> count = inStep(BuiltIn.COUNT, List.of(column), others);
        if (count.isPresent()) {
          return count.get();
        }
      }
    }
    return inStep(BuiltIn.COUNT, List.of(), conditions).orElseThrow();
  }

  Expr sum(Expr value, List<Expr> conditions) {
    return inStep(BuiltIn.SUM, List.of(value), conditions)
        .orElseGet(() -> timesRows(value, conditions));
  }

  /** The sum of a value that is the same for all the rows of a partial row. */
  Expr timesRows(Expr value, List<Expr> conditions) {
    SqlType type = sumType(value);
    Expr rows = rows(conditions);
    Expr product = functions.scalar(BuiltIn.TIMES, List.of(Coercions.cast(value, type), rows));
    return onlyIf(isPositive(rows), Coercions.cast(product, type));
  }

  Expr extreme(boolean isLeast, Expr value, List<Expr> conditions) {
    return inStep(isLeast ? BuiltIn.MIN : BuiltIn.MAX, List.of(value), conditions)
        .orElseGet(
            () -> conditions.isEmpty() ? value : onlyIf(isPositive(rows(conditions)), value));
  }

  /** The call in the step, under those of the conditions that the step can test. */
  private Optional<Expr> inStep(BuiltIn function, List<Expr> arguments, List<Expr> conditions) {
    if (!arguments.stream().allMatch(this::readsTable)) {
      return Optional.empty();
    }
    AggregateCall whole = call(function, arguments, conditions);
    if (computes(whole)) {
      return Optional.of(add(whole));
    }
    // Without the other conditions before them, these meet rows that they would not have met.
    List<Expr> inner =
        conditions.stream()
            .filter(
                test ->
                    Fallibility.cannotFail(test)
                        && computes(call(BuiltIn.COUNT, List.of(), List.of(test))))
            .toList();
    List<Expr> outer = conditions.stream().filter(test -> !inner.contains(test)).toList();
    AggregateCall partly = call(function, arguments, inner);
    if (arguments.isEmpty() || (Fallibility.cannotFail(arguments.get(0)) && computes(partly))) {
      Expr value = add(partly);
      // An outer condition may fail on the rows that an inner one keeps from it.
      return Optional.of(
          onlyIf(
              Exprs.and(
                  outer.stream().allMatch(Fallibility::cannotFail) || inner.isEmpty()
                      ? outer
                      : Items.concat(List.of(isPositive(rows(inner))), outer)),
              value));
    }
    return Optional.empty();
  }

  private boolean computes(AggregateCall call) {
    // Unlike a branch of a CASE, an argument is also computed for the rows that a FILTER drops.
    return table.containsAll(Exprs.symbols(call.inputs()))
        && (call.filter().equals(Literal.TRUE)
            || call.arguments().stream().allMatch(Fallibility::cannotFail))
        && step.computes(call);
  }

  private AggregateCall call(BuiltIn function, List<Expr> arguments, List<Expr> conditions) {
    return functions.aggregate(function, arguments).with(false, Exprs.and(conditions), List.of());
  }

  private Expr add(AggregateCall call) {
    Symbol value = symbol(call);
    if (!nullable || call.inputs().stream().anyMatch(Nulls::isNullWithItsColumns)) {
      return value;
    }
    // A row that a join has padded stands for one row of NULLs, which this call does not skip.
    Map<Symbol, Expr> nulls =
        Plans.zip(table, Items.map(table, column -> Literal.nullOf(column.type())));
    AggregateCall padded = call.map(input -> Exprs.replace(input, nulls));
    Expr argument = padded.arguments().isEmpty() ? Literal.of(1) : padded.arguments().get(0);
    Expr ofNulls =
        call.is(BuiltIn.COUNT) ? onlyIf(Nulls.notNull(argument), Literal.of(1)) : argument;
    return Case.of(
        new IsNull(symbol(call(BuiltIn.COUNT, List.of(), List.of()))),
        onlyIf(padded.filter(), Coercions.cast(ofNulls, call.type())),
        value);
  }

  private Symbol symbol(AggregateCall call) {
    return calls.computeIfAbsent(call, key -> new Symbol(call.toString(), call.type()));
  }

  private static Expr onlyIf(Expr condition, Expr value) {
    return condition.equals(Literal.TRUE)
        ? value
        : Case.of(condition, value, Literal.nullOf(value.type()));
  }
}
