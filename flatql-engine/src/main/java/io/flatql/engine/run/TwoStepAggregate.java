package io.flatql.engine.run;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An aggregate split in two: counts, sums, minima and maxima over one table, which its source may
 * be able to compute, and the aggregate that finishes the job from those.
 */
final class TwoStepAggregate {
  private final Functions functions;
  private final boolean nullable;
  private final Map<AggregateCall, Symbol> partials = new LinkedHashMap<>();
  private final Map<Symbol, AggregateCall> finals = new LinkedHashMap<>();
  private final Map<Symbol, Expr> results = new LinkedHashMap<>();
  private final List<Expr> untouchedInputs = new ArrayList<>();

  private TwoStepAggregate(Functions functions, boolean nullable) {
    this.functions = functions;
    this.nullable = nullable;
  }

  /**
   * Splits the calls, unless one of them would change if the table's rows were merged.
   *
   * @param nullable whether a join between the steps may put NULLs in place of the table's row
   */
  static Optional<TwoStepAggregate> of(
      Aggregate aggregate, List<Symbol> table, boolean nullable, Functions functions) {
    TwoStepAggregate steps = new TwoStepAggregate(functions, nullable);
    aggregate.keys().keySet().forEach(key -> steps.results.put(key, key));
    return aggregate.calls().entrySet().stream()
            .allMatch(call -> steps.split(call.getKey(), call.getValue(), table))
        ? Optional.of(steps)
        : Optional.empty();
  }

  Map<Symbol, AggregateCall> partialCalls() {
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    partials.forEach((call, symbol) -> calls.put(symbol, call));
    return calls;
  }

  /** What the calls that stay whole read. The first step must group by the table's part of it. */
  List<Expr> untouchedInputs() {
    return untouchedInputs;
  }

  Map<Symbol, AggregateCall> finalCalls() {
    return finals;
  }

  /** The original aggregate's outputs, from those of the second step. */
  Map<Symbol, Expr> results() {
    return results;
  }

  private boolean split(Symbol result, AggregateCall call, List<Symbol> table) {
    boolean overTable =
        call.isPlain()
            && call.arguments().size() <= 1
            && call.arguments().stream().allMatch(argument -> isColumn(argument, table));
    boolean isExtreme =
        (call.name().equals("min") || call.name().equals("max")) && call.arguments().size() == 1;
    if (overTable && call.name().equals("count")) {
      results.put(result, count(call));
    } else if (overTable && call.name().equals("sum")) {
      results.put(result, Coercions.cast(merge("sum", partial(call)), call.type()));
    } else if (overTable && isExtreme) {
      results.put(result, merge(call.name(), partial(call)));
    } else if (overTable && call.name().equals("avg") && call.type() == ScalarType.DOUBLE) {
      Expr sum = merge("sum", partial(functions.aggregate("sum", call.arguments())));
      Expr count = merge("sum", partial(functions.aggregate("count", call.arguments())));
      results.put(
          result,
          functions.scalar(
              "/",
              Exprs.map(List.of(sum, count), part -> Coercions.cast(part, ScalarType.DOUBLE))));
    } else if (call.distinct()
        || (isExtreme && !overTable && Collections.disjoint(Exprs.symbols(call.inputs()), table))) {
      untouchedInputs.addAll(call.inputs());
      finals.put(result, call);
      results.put(result, result);
    } else {
      return false;
    }
    return true;
  }

  /** A column, perhaps widened: computing it for a row that a join would drop cannot fail. */
  private static boolean isColumn(Expr argument, List<Symbol> table) {
    if (argument instanceof Cast cast && cast.operand().type().isNumeric()) {
      return Coercions.commonType(cast.operand().type(), cast.type())
              .equals(Optional.of(cast.type()))
          && isColumn(cast.operand(), table);
    }
    return argument instanceof Symbol column && table.contains(column);
  }

  private Expr count(AggregateCall call) {
    Expr counted = partial(call);
    if (nullable && call.arguments().isEmpty()) {
      counted = new Coalesce(List.of(counted, Literal.of(1)));
    }
    return new Coalesce(
        List.of(Coercions.cast(merge("sum", counted), ScalarType.BIGINT), Literal.of(0)));
  }

  private Symbol partial(AggregateCall call) {
    return partials.computeIfAbsent(call, key -> new Symbol(key.toString(), key.type()));
  }

  private Symbol merge(String function, Expr partial) {
    AggregateCall call = functions.aggregate(function, List.of(partial));
    Symbol merged = new Symbol(partial.toString(), call.type());
    finals.put(merged, call);
    return merged;
  }
}
