package io.flatql.engine.operator.join;

import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Values;
import io.flatql.planner.type.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AsofJoinOperatorTest {
  private static final int ROUNDS = Integer.getInteger("flatql.test.rounds", 1);
  private static final List<Comparison.Operator> INEQUALITIES =
      List.of(
          Comparison.Operator.GREATER_OR_EQUAL,
          Comparison.Operator.GREATER,
          Comparison.Operator.LESS_OR_EQUAL,
          Comparison.Operator.LESS);
  private static final int CONDITIONS = 5;

  @ParameterizedTest
  @EnumSource(names = {"INNER", "LEFT", "FULL"})
  void choosesTheNearestOfTheRowsThatPass(JoinKind kind) {
    for (int round = 0; round < ROUNDS * CONDITIONS * INEQUALITIES.size(); round++) {
      long seed = 100L * round + kind.ordinal();
      Random random = new Random(seed * 7919);
      SqlType keyType = RandomValues.TYPES.get(random.nextInt(RandomValues.TYPES.size()));
      Side left = Side.of(keyType);
      Side right = Side.of(keyType);
      int distinct = random.nextBoolean() ? 3 : 12;
      Rows leftRows = left.rows(round % 19 == 7 ? 0 : random.nextInt(80), distinct, seed, random);
      Rows rightRows = right.rows(round % 19 == 8 ? 0 : random.nextInt(80), distinct, seed, random);
      Comparison match =
          new Comparison(INEQUALITIES.get(round % INEQUALITIES.size()), left.low(), right.low());
      Expr condition = condition(round % CONDITIONS, left, right);
      int count = random.nextBoolean() ? 1 : 3;
      AsofJoin node =
          new AsofJoin(kind, Values.ONE_ROW, Values.ONE_ROW, match, condition, count, List.of());
      new OperatorHarness(
              seed,
              List.of(leftRows, rightRows),
              (inputs, context) ->
                  new AsofJoinOperator(node, inputs.get(0), inputs.get(1), context))
          .givesInAnyOrder(
              NaiveJoin.rows(kind, leftRows, rightRows, nearest(leftRows, rightRows, node)));
    }
  }

  private static Expr condition(int number, Side left, Side right) {
    Expr keys = Comparison.equal(left.key(), right.key());
    Expr across = new Comparison(Comparison.Operator.LESS, left.text(), right.text());
    return switch (number) {
      case 0 -> Literal.TRUE;
      case 1 -> keys;
      case 2 -> Exprs.and(keys, across);
      case 3 -> Exprs.and(across, new IsNull(right.high()));
      default ->
          Exprs.and(
              Comparison.notDistinct(left.key(), right.key()), new Not(new IsNull(left.high())));
    };
  }

  /** Of right rows that are equally near, the last is chosen. */
  private static List<List<Integer>> nearest(Rows left, Rows right, AsofJoin node) {
    int time = right.layout().indexOf(node.match().right());
    int direction = Inequality.of(node.match().operator()).orElseThrow().isGreater() ? 1 : -1;
    Comparator<Integer> nearness =
        Comparator.<Integer>comparingInt(
                row -> direction * (Integer) right.values().get(row).get(time))
            .thenComparingInt(row -> row);
    return Items.map(
        NaiveJoin.matches(left, right, Exprs.and(node.match(), node.condition())),
        rows -> rows.stream().sorted(nearness.reversed()).limit(node.count()).toList());
  }
}
