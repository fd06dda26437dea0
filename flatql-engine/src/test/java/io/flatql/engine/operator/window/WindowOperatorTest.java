package io.flatql.engine.operator.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.harness.Contexts;
import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.harness.Sequence;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.Frame.Bound;
import io.flatql.planner.expression.Frame.BoundKind;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowOperatorTest {
  private static final Symbol KEY = new Symbol("key", ScalarType.BIGINT);
  private static final Symbol TEXT = new Symbol("text", ScalarType.VARCHAR);
  private static final Symbol AMOUNT = new Symbol("amount", ScalarType.INTEGER);
  private static final Symbol FLAG = new Symbol("flag", ScalarType.BOOLEAN);
  private static final Symbol NUMBER = new Symbol("number", ScalarType.BIGINT);
  private static final Bound FIRST = new Bound(BoundKind.UNBOUNDED_PRECEDING, null);
  private static final Bound LAST = new Bound(BoundKind.UNBOUNDED_FOLLOWING, null);
  private static final Frame WHOLE = rowsBetween(FIRST, LAST);
  private static final Frame REST = rowsBetween(new Bound(BoundKind.CURRENT_ROW, null), LAST);
  private static final Frame NEARBY =
      rowsBetween(
          new Bound(BoundKind.PRECEDING, Literal.of(5)),
          new Bound(BoundKind.FOLLOWING, Literal.of(5)));
  private static final long HUGE = 300_000;
  private static final long SMALL_BUDGET = 2 << 20;

  @ParameterizedTest
  @ValueSource(ints = {1, 9, 800})
  void givesTheSameRowsUnderEveryHardship(int distinctValues) {
    Rows rows =
        Rows.random(
                List.of(KEY, TEXT, AMOUNT, FLAG), 1200, distinctValues, new Random(distinctValues))
            .numbered(NUMBER);
    Frame withoutTies =
        new Frame(Frame.Unit.GROUPS, NEARBY.start(), NEARBY.end(), Frame.Exclusion.TIES);
    Window node =
        window(
            List.of(KEY),
            AMOUNT,
            over(Frame.DEFAULT, "cume_dist"),
            new WindowCall(call("lag", TEXT, Literal.of(3)), Frame.DEFAULT, true),
            over(Frame.DEFAULT, "max", TEXT),
            over(WHOLE, "median", NUMBER),
            over(withoutTies, "sum", NUMBER),
            over(NEARBY, "mode", FLAG),
            over(REST, "arg_min", TEXT, KEY),
            new WindowCall(call("sum", AMOUNT).with(true, FLAG, List.of()), Frame.DEFAULT, false),
            over(NEARBY, "list", AMOUNT),
            new WindowCall(call("median", AMOUNT).with(true, FLAG, List.of()), NEARBY, false));
    try (ExecutionContext ample = Contexts.ample()) {
      List<List<Object>> expected =
          OperatorHarness.drain(
              new WindowOperator(
                  new BatchesOperator(rows.layout(), List.of(rows.batch())), node, ample));
      new OperatorHarness(
              distinctValues,
              List.of(rows),
              (inputs, context) -> new WindowOperator(inputs.get(0), node, context))
          .needingMemory(256 << 10)
          .givesInOrder(expected);
    }
  }

  @Test
  void streamsOnePartitionThatOutgrowsTheBudget() {
    Window node =
        window(
            List.of(KEY),
            NUMBER,
            over(Frame.DEFAULT, "rank"),
            over(Frame.DEFAULT, "lead", NUMBER, Literal.of(HUGE / 2), Literal.of(-1)),
            over(Frame.DEFAULT, "count"),
            over(WHOLE, "quantile_disc", NUMBER, Literal.of(1)),
            over(WHOLE, "first_value", NUMBER),
            over(NEARBY, "min", NUMBER),
            over(REST, "count"),
            new WindowCall(
                call("count", NUMBER).with(true, Literal.TRUE, List.of()), Frame.DEFAULT, false));
    try (ExecutionContext context = Contexts.withMemory(SMALL_BUDGET)) {
      List<List<Object>> rows =
          OperatorHarness.drain(
              new WindowOperator(new Sequence(NUMBER, KEY, HUGE, 1), node, context));
      assertThat(rows)
          .hasSize((int) HUGE)
          .allMatch(
              row -> {
                long number = (Long) row.get(0);
                long lead = number < HUGE / 2 ? number + HUGE / 2 : -1;
                return row.equals(
                    List.of(
                        number,
                        0L,
                        number + 1,
                        lead,
                        number + 1,
                        HUGE - 1,
                        0L,
                        Math.max(0, number - 5),
                        HUGE - number,
                        number + 1));
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"median", "list"})
  void refusesAFrameThatOutgrowsTheBudget(String name) {

    Window node = window(List.of(), NUMBER, over(REST, name, NUMBER));
    try (ExecutionContext context = Contexts.withMemory(SMALL_BUDGET);
        Operator operator = new WindowOperator(new Sequence(NUMBER, KEY, HUGE, 1), node, context)) {
      assertThatThrownBy(operator::next)
          .hasFieldOrPropertyWithValue("code", ErrorCode.MEMORY_LIMIT);
    }
  }

  @Test
  void refusesAClauseThatTheFunctionWouldIgnore() {
    Window node = window(List.of(), NUMBER, new WindowCall(call("rank"), Frame.DEFAULT, true));
    try (ExecutionContext context = Contexts.ample()) {
      assertThatThrownBy(() -> new WindowOperator(new Sequence(NUMBER, KEY, 0, 1), node, context))
          .hasMessage("rank does not take IGNORE NULLS");
    }
  }

  @Test
  void numbersRowsBeforeItsInputEnds() {
    WindowCall call = over(Frame.DEFAULT, "row_number");
    Window node =
        new Window(
            new Values(List.of(), List.of()), List.of(), List.of(), Map.of(NUMBER.fresh(), call));
    try (ExecutionContext context = Contexts.ample();
        Operator operator =
            new WindowOperator(new Sequence(NUMBER, KEY, Long.MAX_VALUE, 1), node, context)) {
      operator.next();
      assertThat(Rows.valuesOf(operator.next()))
          .allMatch(row -> row.get(2).equals((Long) row.get(0) + 1));
    }
  }

  @Test
  void refusesANullOffset() {
    Frame frame =
        rowsBetween(new Bound(BoundKind.PRECEDING, Literal.nullOf(ScalarType.BIGINT)), LAST);
    Window node = window(List.of(), NUMBER, over(frame, "count"));
    try (ExecutionContext context = Contexts.ample();
        Operator operator = new WindowOperator(new Sequence(NUMBER, KEY, 3, 1), node, context)) {
      assertThatThrownBy(operator::next).hasMessage("The offset of a ROWS frame must not be NULL");
    }
  }

  private static Frame rowsBetween(Bound start, Bound end) {
    return new Frame(Frame.Unit.ROWS, start, end, Frame.Exclusion.NO_OTHERS);
  }

  private static AggregateCall call(String name, Expr... arguments) {
    return FunctionRegistry.standard().aggregate(name, List.of(arguments));
  }

  private static WindowCall over(Frame frame, String name, Expr... arguments) {
    return new WindowCall(call(name, arguments), frame, false);
  }

  private static Window window(List<Expr> partition, Expr order, WindowCall... calls) {
    Map<Symbol, WindowCall> named = new LinkedHashMap<>();
    for (WindowCall call : calls) {
      named.put(new Symbol(call.toString(), call.function().type()), call);
    }
    return new Window(
        new Values(List.of(), List.of()), partition, List.of(SortKey.ascending(order)), named);
  }
}
