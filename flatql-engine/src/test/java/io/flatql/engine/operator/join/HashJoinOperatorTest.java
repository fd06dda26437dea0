package io.flatql.engine.operator.join;

import static io.flatql.planner.expression.Comparison.Operator.GREATER;
import static io.flatql.planner.expression.Comparison.Operator.GREATER_OR_EQUAL;
import static io.flatql.planner.expression.Comparison.Operator.LESS;
import static io.flatql.planner.expression.Comparison.Operator.LESS_OR_EQUAL;
import static io.flatql.planner.expression.Comparison.Operator.NOT_EQUAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.harness.Contexts;
import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.Values;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HashJoinOperatorTest {
  private static final int ROUNDS = Integer.getInteger("flatql.test.rounds", 1);

  private final Side left = Side.of(ScalarType.BIGINT);
  private final Side right = Side.of(ScalarType.BIGINT);

  @ParameterizedTest
  @EnumSource(JoinKind.class)
  void agreesWithTestingEveryPair(JoinKind kind) {
    for (int round = 0; round < ROUNDS * conditions(left, right).size(); round++) {
      long seed = 100L * round + kind.ordinal();
      Random random = new Random(seed * 7919);
      SqlType keyType = RandomValues.TYPES.get(random.nextInt(RandomValues.TYPES.size()));
      Side leftSide = Side.of(keyType);
      Side rightSide = Side.of(keyType);
      List<Expr> conditions = conditions(leftSide, rightSide);
      Expr condition = conditions.get(round % conditions.size());
      int distinct = random.nextBoolean() ? 2 : 30;
      Rows rightRows = rightSide.rows(random.nextInt(60), distinct, seed, random);
      Rows leftRows = leftSide.rows(random.nextInt(60), distinct, seed, random);
      check(
          seed,
          kind,
          kind == JoinKind.SINGLE ? withOneMatchAtMost(leftRows, rightRows, condition) : leftRows,
          rightRows,
          condition,
          random.nextBoolean());
    }
  }

  @ParameterizedTest
  @EnumSource(JoinKind.class)
  void joinsEmptyInputs(JoinKind kind) {
    Random random = new Random(1);
    for (int sizes = 0; sizes < 6; sizes++) {
      Rows leftRows = left.rows(sizes % 3 == 0 ? 3 : 0, 2, 1, random);
      Rows rightRows = right.rows(sizes % 3 == 1 ? 3 : 0, 2, 1, random);
      check(sizes, kind, leftRows, rightRows, equalKeys(), sizes < 3);
    }
  }

  @Test
  void keepsTheLeftOrderWhenBuildingRight() {
    Random random = new Random(2);
    Rows leftRows = left.rows(200, 20, 1, random);
    Rows rightRows = right.rows(40, 20, 1, random);
    Expr condition = Exprs.and(equalKeys(), new Comparison(NOT_EQUAL, left.low(), right.low()));
    try (ExecutionContext context =
        Contexts.of(new MemoryBudget(Contexts.AMPLE_MEMORY), 5, null, 0)) {
      Operator join =
          new HashJoinOperator(
              node(JoinKind.LEFT, condition),
              source(leftRows),
              source(rightRows),
              false,
              symbol -> true,
              context);
      assertThat(OperatorHarness.drain(join))
          .isEqualTo(
              NaiveJoin.rows(
                  JoinKind.LEFT,
                  leftRows,
                  rightRows,
                  NaiveJoin.matches(leftRows, rightRows, condition)));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void refusesASecondMatchOfAScalarSubquery(boolean buildLeft) {
    Random random = new Random(3);
    for (long memory : new long[] {0, Contexts.AMPLE_MEMORY}) {
      try (ExecutionContext context = Contexts.withMemory(memory);
          Operator join =
              new HashJoinOperator(
                  node(JoinKind.SINGLE, Literal.TRUE),
                  source(left.rows(3, 2, 1, random), 1),
                  source(right.rows(2, 2, 1, random), 1),
                  buildLeft,
                  symbol -> true,
                  context)) {
        assertThatThrownBy(() -> OperatorHarness.drain(join))
            .hasMessageContaining("More than one row");
      }
    }
  }

  @Test
  void leavesTheProbeSideUnreadWhenNothingCanMatch() {
    List<Batch> unreadable = List.of(new Batch(List.of(), 1));
    try (ExecutionContext context = Contexts.ample()) {
      Operator probe = new BatchesOperator(List.of(left.key()), unreadable);
      Operator join =
          new HashJoinOperator(
              node(JoinKind.INNER, equalKeys()),
              probe,
              BatchesOperator.empty(List.of(right.key())),
              false,
              symbol -> true,
              context);
      assertThat(join.next()).isNull();
    }
  }

  @Test
  void givesOnlyTheWantedColumnsInBatchesBoundedInBytes() {
    Rows wide = new Rows(List.of(left.text()), List.of(List.of("x".repeat(100_000))));
    Rows many = right.rows(500, 2, 1, new Random(4));
    try (ExecutionContext context = Contexts.ample()) {
      Operator join =
          new HashJoinOperator(
              node(JoinKind.INNER, Literal.TRUE),
              source(wide),
              source(many),
              false,
              left.text()::equals,
              context);
      List<Batch> batches = new ArrayList<>();
      join.forEach(batches::add);
      assertThat(join.layout()).containsExactly(left.text());
      assertThat(batches)
          .allMatch(
              batch -> batch.byteSize() < context.options().batchBytes() + wide.batch().byteSize());
      assertThat(batches.stream().mapToInt(Batch::rowCount).sum()).isEqualTo(500);
    }
  }

  @Test
  void survivesOneKeyThatOutgrowsTheBudget() {
    int count = 60_000;
    Rows skewed =
        new Rows(
            List.of(right.key()),
            LongStream.range(0, count)
                .mapToObj(row -> List.<Object>of(row % 4 == 0 ? row : 0))
                .toList());
    Rows probes = new Rows(List.of(left.key()), List.of(List.of(0L), List.of(1L), List.of(4L)));
    try (ExecutionContext context = Contexts.withMemory(512 << 10)) {
      Operator join =
          new HashJoinOperator(
              node(JoinKind.FULL, equalKeys()),
              source(probes),
              source(skewed, 500),
              false,
              symbol -> true,
              context);
      Map<Object, Long> rowsByLeftKey =
          OperatorHarness.drain(join).stream()
              .collect(
                  Collectors.groupingBy(row -> String.valueOf(row.get(0)), Collectors.counting()));
      assertThat(rowsByLeftKey)
          .isEqualTo(Map.of("0", count * 3L / 4 + 1, "1", 1L, "4", 1L, "null", count / 4L - 2));
    }
  }

  private static List<Expr> conditions(Side left, Side right) {
    Expr keys = Comparison.equal(left.key(), right.key());
    Expr differ = new Comparison(NOT_EQUAL, left.text(), right.text());
    return List.of(
        keys,
        Exprs.and(
            Comparison.notDistinct(right.key(), left.key()),
            Comparison.equal(left.text(), right.text())),
        Exprs.and(keys, differ),
        Exprs.and(keys, new Comparison(LESS, left.low(), right.low())),
        Exprs.and(new IsNull(left.low()), new IsNull(right.text())),
        new Comparison(GREATER_OR_EQUAL, left.key(), right.key()),
        Exprs.and(
            new Comparison(LESS_OR_EQUAL, right.low(), left.low()),
            new Comparison(GREATER, right.high(), left.low())),
        Exprs.or(List.of(keys, Comparison.equal(left.low(), right.high()))),
        Exprs.and(
            keys,
            Exprs.or(
                List.of(
                    Comparison.equal(left.low(), right.high()),
                    Comparison.equal(left.text(), right.text())))),
        Exprs.or(
            List.of(
                Exprs.and(keys, new IsNull(right.low())),
                contains(right.list(), left.low()),
                new Comparison(LESS, left.low(), right.high()))),
        contains(left.list(), right.low()),
        Exprs.and(contains(right.list(), left.low()), differ),
        Exprs.and(keys, contains(right.list(), left.low()), contains(left.list(), right.high())),
        Exprs.and(
            contains(right.list(), left.low()),
            new Comparison(GREATER, left.number(), right.number())));
  }

  private static Expr contains(Symbol list, Symbol value) {
    Symbol element = new Symbol("element", ScalarType.INTEGER);
    return new AnyElement(list, element, Comparison.equal(element, value));
  }

  private static Rows withOneMatchAtMost(Rows leftRows, Rows rightRows, Expr condition) {
    List<List<Integer>> matches = NaiveJoin.matches(leftRows, rightRows, condition);
    return new Rows(
        leftRows.layout(),
        IntStream.range(0, leftRows.size())
            .filter(row -> matches.get(row).size() < 2)
            .mapToObj(leftRows.values()::get)
            .toList());
  }

  private static void check(
      long seed, JoinKind kind, Rows leftRows, Rows rightRows, Expr condition, boolean buildLeft) {
    LogicalJoin node = node(kind, condition);
    new OperatorHarness(
            seed,
            List.of(leftRows, rightRows),
            (inputs, context) ->
                new HashJoinOperator(
                    node, inputs.get(0), inputs.get(1), buildLeft, symbol -> true, context))
        .givesInAnyOrder(
            NaiveJoin.rows(
                kind, leftRows, rightRows, NaiveJoin.matches(leftRows, rightRows, condition)));
  }

  private static LogicalJoin node(JoinKind kind, Expr condition) {
    Symbol mark = kind == JoinKind.MARK ? new Symbol("mark", ScalarType.BOOLEAN) : null;
    return new LogicalJoin(kind, Values.ONE_ROW, Values.ONE_ROW, condition, mark);
  }

  private Expr equalKeys() {
    return Comparison.equal(left.key(), right.key());
  }

  private static Operator source(Rows rows) {
    return source(rows, 50);
  }

  private static Operator source(Rows rows, int mostRows) {
    return new BatchesOperator(rows.layout(), rows.batches(mostRows, new Random(0)));
  }
}
