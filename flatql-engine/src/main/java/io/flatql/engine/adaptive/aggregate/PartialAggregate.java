package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * An aggregate split in two: counts, sums, minima and maxima over one table, which its source may
 * be able to compute, and the aggregate that finishes the job from those.
 */
final class PartialAggregate {
  private final List<Symbol> table;
  private final Functions functions;
  private final boolean nullable;
  private final Map<AggregateCall, Symbol> partials = new LinkedHashMap<>();
  private final Map<Symbol, AggregateCall> finals = new LinkedHashMap<>();
  private final Map<Symbol, Expr> results = new LinkedHashMap<>();
  private final List<Expr> untouchedInputs = new ArrayList<>();

  private PartialAggregate(List<Symbol> table, Functions functions, boolean nullable) {
    this.table = table;
    this.functions = functions;
    this.nullable = nullable;
  }

  /**
   * Splits the calls, unless one of them would change if the table's rows were merged.
   *
   * @param nullable whether a join between the steps may put NULLs in place of the table's row
   */
  static Optional<PartialAggregate> of(
      Aggregate aggregate, List<Symbol> table, boolean nullable, Functions functions) {
    PartialAggregate steps = new PartialAggregate(table, functions, nullable);
    aggregate.keys().keySet().forEach(key -> steps.results.put(key, key));
    return aggregate.calls().entrySet().stream()
            .allMatch(call -> steps.split(call.getKey(), call.getValue()))
        ? Optional.of(steps)
        : Optional.empty();
  }

  Map<Symbol, AggregateCall> partialCalls() {
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    partials.forEach((call, symbol) -> calls.put(symbol, call));
    return calls;
  }

  /**
   * What the second step reads beside the partial results. The first step must group by the table's
   * part of it.
   */
  List<Expr> untouchedInputs() {
    return untouchedInputs;
  }

  Map<Symbol, AggregateCall> finalCalls() {
    return finals;
  }

  /** The second step, over rows that hold the partial results. It gives the original outputs. */
  PhysicalPlan finish(PhysicalPlan partialRows, Map<Symbol, Expr> keys) {
    return new PhysicalPlan.ProjectExec(
        new PhysicalPlan.AggregateExec(partialRows, keys, finals), results);
  }

  private boolean split(Symbol result, AggregateCall call) {
    boolean isExtreme =
        (call.is(BuiltIn.MIN) || call.is(BuiltIn.MAX)) && call.arguments().size() == 1;
    Expr argument = call.arguments().isEmpty() ? Literal.of(1) : call.arguments().get(0);
    boolean isSimple = !call.distinct() && call.order().isEmpty() && call.arguments().size() <= 1;
    if (isSimple && isExtreme && isColumn(argument) && !argument.type().isTextual()) {
      results.put(
          result, merge(call.handle().builtIn(), partial(call.handle().builtIn(), argument), call));
    } else if (call.distinct() || isExtreme) {
      // Merging equal rows changes neither.
      untouchedInputs.addAll(call.inputs());
      finals.put(result, call);
      results.put(result, result);
    } else if (!isSimple || !isAdditive(argument)) {
      return false;
    } else if (call.is(BuiltIn.COUNT)) {
      Expr count =
          Coercions.cast(
              merge(BuiltIn.SUM, perGroup(argument, this::count), call), ScalarType.BIGINT);
      results.put(result, new Coalesce(List.of(count, Literal.of(0))));
    } else if (call.is(BuiltIn.SUM) && argument.type().isNumeric()) {
      results.put(
          result,
          Coercions.cast(merge(BuiltIn.SUM, perGroup(argument, this::total), call), call.type()));
    } else if (call.is(BuiltIn.AVG)
        && argument.type().isNumeric()
        && call.type() == ScalarType.DOUBLE) {
      List<Expr> parts =
          List.of(
              merge(BuiltIn.SUM, perGroup(argument, this::total), call),
              merge(BuiltIn.SUM, perGroup(argument, this::count), call));
      results.put(
          result,
          functions.scalar(
              BuiltIn.DIVIDE, Items.map(parts, part -> Coercions.cast(part, ScalarType.DOUBLE))));
    } else {
      return false;
    }
    return true;
  }

  /**
   * Whether the sum and count of the value over a group follow from those of the table's columns.
   */
  private boolean isAdditive(Expr value) {
    return value instanceof Case choice
        ? isAdditive(choice.otherwise())
            && choice.branches().stream().allMatch(when -> isAdditive(when.result()))
        : value instanceof Literal || isColumn(value);
  }

  /** A column, perhaps widened: computing it for a row that a join would drop cannot fail. */
  private boolean isColumn(Expr value) {
    if (value instanceof Cast cast && cast.operand().type().isNumeric()) {
      return Coercions.commonType(cast.operand().type(), cast.type())
              .equals(Optional.of(cast.type()))
          && isColumn(cast.operand());
    }
    return value instanceof Symbol column && table.contains(column);
  }

  /**
   * A group's rows all take one branch of a CASE, since the first step groups by its conditions.
   */
  private Expr perGroup(Expr value, UnaryOperator<Expr> ofBranch) {
    if (!(value instanceof Case choice)) {
      return ofBranch.apply(value);
    }
    choice.branches().forEach(when -> untouchedInputs.add(when.condition()));
    return new Case(
        Items.map(
            choice.branches(),
            when -> new Case.When(when.condition(), perGroup(when.result(), ofBranch))),
        perGroup(choice.otherwise(), ofBranch));
  }

  private Expr count(Expr value) {
    if (!(value instanceof Literal literal)) {
      return partial(BuiltIn.COUNT, value);
    }
    if (literal.isNull()) {
      return Literal.of(0);
    }
    return nullable
        ? new Coalesce(List.of(partial(BuiltIn.COUNT), Literal.of(1)))
        : partial(BuiltIn.COUNT);
  }

  private Expr total(Expr value) {
    if (!(value instanceof Literal)) {
      return partial(BuiltIn.SUM, value);
    }
    SqlType type = functions.aggregate(BuiltIn.SUM, List.of(value)).type();
    return Coercions.cast(
        functions.scalar(BuiltIn.TIMES, List.of(Coercions.cast(value, type), count(value))), type);
  }

  private Symbol partial(BuiltIn function, Expr... arguments) {
    return partials.computeIfAbsent(
        functions.aggregate(function, List.of(arguments)),
        call -> new Symbol(call.toString(), call.type()));
  }

  private Symbol merge(BuiltIn function, Expr partial, AggregateCall original) {
    untouchedInputs.add(original.filter());
    AggregateCall call =
        functions.aggregate(function, List.of(partial)).with(false, original.filter(), List.of());
    Symbol merged = new Symbol(partial.toString(), call.type());
    finals.put(merged, call);
    return merged;
  }
}
