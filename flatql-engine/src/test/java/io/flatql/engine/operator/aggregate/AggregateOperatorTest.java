package io.flatql.engine.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.harness.Contexts;
import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.harness.Sequence;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateOperatorTest {
  private static final Symbol KEY = new Symbol("key", ScalarType.BIGINT);
  private static final Symbol TEXT = new Symbol("text", ScalarType.VARCHAR);
  private static final Symbol AMOUNT = new Symbol("amount", ScalarType.INTEGER);
  private static final Symbol FLAG = new Symbol("flag", ScalarType.BOOLEAN);
  private static final Symbol NUMBER = new Symbol("number", ScalarType.BIGINT);
  private static final List<SortKey> LATEST_FIRST = List.of(new SortKey(NUMBER, true, false));
  private static final long SMALL_BUDGET = 2 << 20;

  static List<SqlType> types() {
    return RandomValues.TYPES;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 3000})
  void givesTheSameGroupsUnderEveryHardship(int distinctValues) {
    Rows rows =
        Rows.random(
                List.of(KEY, TEXT, AMOUNT, FLAG), 3000, distinctValues, new Random(distinctValues))
            .numbered(NUMBER);
    List<AggregateCall> calls =
        List.of(
            call("count"),
            call("sum", KEY).with(false, FLAG, List.of()),
            call("count", TEXT).with(true, Literal.TRUE, List.of()),
            call("max", TEXT),
            call("last", TEXT),
            call("stddev", AMOUNT).with(false, Literal.TRUE, LATEST_FIRST),
            call("median", NUMBER).with(true, FLAG, List.of()),
            call("mode", AMOUNT),
            call("list", AMOUNT).with(false, Literal.TRUE, LATEST_FIRST));
    for (List<Symbol> keys : List.of(List.<Symbol>of(), List.of(KEY))) {
      OperatorHarness.Factory factory =
          (inputs, context) -> aggregate(inputs.get(0), keys, calls, context);
      new OperatorHarness(distinctValues, List.of(rows), factory)
          .needingMemory(256 << 10)
          .givesInAnyOrder(run(rows, keys, calls));
    }
  }

  @Test
  void distinctSurvivesEveryHardship() {
    Rows rows = Rows.random(List.of(TEXT, AMOUNT), 4000, 200, new Random(1));
    new OperatorHarness(
            1,
            List.of(rows),
            (inputs, context) -> aggregate(inputs.get(0), rows.layout(), List.of(), context))
        .givesInAnyOrder(rows.values().stream().distinct().toList());
  }

  @Test
  void distinctGivesKeysBeforeItsInputEnds() {
    try (ExecutionContext context = Contexts.ample();
        Operator distinct =
            aggregate(
                new Sequence(NUMBER, KEY, Long.MAX_VALUE, 3), List.of(KEY), List.of(), context)) {
      assertThat(Rows.valuesOf(distinct.next()))
          .containsExactly(List.of(0L), List.of(1L), List.of(2L));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void choosesAndCollectsValuesOfAnyType(SqlType type) {
    Symbol value = new Symbol("value", type);
    Rows rows = Rows.random(List.of(value), 200, 20, new Random(2)).numbered(NUMBER);
    Vector column = rows.batch().column(0);
    List<Object> values = Items.map(rows.values(), row -> row.get(0));
    Object least =
        column.get(
            IntStream.range(0, rows.size())
                .boxed()
                .min((left, right) -> column.compare(left, column, right))
                .orElseThrow());

    assertThat(
            run(
                rows,
                List.of(),
                List.of(call("min", value), call("last", value), call("list", value))))
        .containsExactly(Arrays.asList(least, values.get(values.size() - 1), values));
  }

  @Test
  void sumsIntegersBeyondALongExactly() {
    Rows rows = Rows.random(List.of(KEY), 5000, 12, new Random(3));
    Symbol wide = new Symbol("wide", DecimalType.HUGE_INTEGER);
    List<BigDecimal> terms =
        rows.values().stream()
            .map(row -> (Long) row.get(0))
            .filter(Objects::nonNull)
            .map(BigDecimal::valueOf)
            .toList();
    List<BigDecimal> scaled =
        Items.map(terms, term -> term.multiply(BigDecimal.valueOf(1_000_003)));

    assertThat(run(rows, List.of(), List.of(call("sum", KEY))))
        .containsExactly(List.of(total(terms)));
    assertThat(
            run(
                new Rows(List.of(wide), Items.map(scaled, List::<Object>of)),
                List.of(),
                List.of(call("sum", wide))))
        .containsExactly(List.of(total(scaled)));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void refusesASumOfMoreThan38Digits(int terms) {
    Symbol wide = new Symbol("wide", DecimalType.HUGE_INTEGER);
    Rows rows =
        new Rows(List.of(wide), Collections.nCopies(terms, List.of(new BigDecimal("6e37"))));
    assertThatThrownBy(() -> run(rows, List.of(), List.of(call("sum", wide))))
        .hasFieldOrPropertyWithValue("code", ErrorCode.OVERFLOW);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sum", "avg"})
  void pointsToUnnestForAList(String name) {
    Symbol prices = new Symbol("prices", new ListType(ScalarType.DOUBLE));
    assertThatThrownBy(() -> call(name, prices)).hasMessageContaining("UNNEST");
  }

  @Test
  void spillsManyGroups() {
    int groups = 150_000;
    try (ExecutionContext context = Contexts.withMemory(SMALL_BUDGET)) {
      Operator input = new Sequence(NUMBER, KEY, 2L * groups, groups);
      List<List<Object>> rows =
          OperatorHarness.drain(
              aggregate(input, List.of(KEY), List.of(call("max", NUMBER)), context));
      assertThat(rows)
          .hasSize(groups)
          .allMatch(row -> (Long) row.get(0) + groups == (Long) row.get(1));
    }
  }

  @Test
  void spillsOneHugeGroup() {
    List<AggregateCall> calls =
        List.of(
            call("count", KEY).with(true, Literal.TRUE, List.of()),
            call("median", NUMBER),
            call("mode", KEY));
    try (ExecutionContext context = Contexts.withMemory(SMALL_BUDGET)) {
      Operator input = new Sequence(NUMBER, KEY, 300_001, 150_000);
      assertThat(OperatorHarness.drain(aggregate(input, List.of(), calls, context)))
          .containsExactly(List.of(150_000L, 150_000.0, 0L));
    }
  }

  @Test
  void refusesAListThatOutgrowsTheBudget() {
    try (ExecutionContext context = Contexts.withMemory(SMALL_BUDGET);
        Operator list =
            aggregate(
                new Sequence(NUMBER, KEY, 300_000, 1),
                List.of(),
                List.of(call("list", NUMBER)),
                context)) {
      assertThatThrownBy(list::next).hasFieldOrPropertyWithValue("code", ErrorCode.MEMORY_LIMIT);
    }
  }

  private static BigDecimal total(List<BigDecimal> terms) {
    return terms.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static AggregateCall call(String name, Expr... arguments) {
    return FunctionRegistry.standard().aggregate(name, List.of(arguments));
  }

  private static List<List<Object>> run(Rows rows, List<Symbol> keys, List<AggregateCall> calls) {
    try (ExecutionContext context = Contexts.ample()) {
      Operator input = new BatchesOperator(rows.layout(), rows.batches(50, new Random(0)));
      return OperatorHarness.drain(aggregate(input, keys, calls, context));
    }
  }

  private static Operator aggregate(
      Operator input, List<Symbol> keys, List<AggregateCall> calls, ExecutionContext context) {
    Map<Symbol, AggregateCall> named = new LinkedHashMap<>();
    calls.forEach(call -> named.put(new Symbol(call.handle().name(), call.type()), call));
    return new AggregateOperator(input, Plans.zip(keys, keys), named, context);
  }
}
