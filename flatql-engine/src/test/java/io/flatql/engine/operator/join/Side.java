package io.flatql.engine.operator.join;

import io.flatql.engine.harness.Rows;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The columns of one input of the joins under test. */
record Side(Symbol key, Symbol text, Symbol low, Symbol high, Symbol list, Symbol number) {
  static Side of(SqlType keyType) {
    return new Side(
        new Symbol("key", keyType),
        new Symbol("text", ScalarType.VARCHAR),
        new Symbol("low", ScalarType.INTEGER),
        new Symbol("high", ScalarType.INTEGER),
        new Symbol("list", new ListType(ScalarType.INTEGER)),
        new Symbol("number", ScalarType.BIGINT));
  }

  /** Random rows. Two sides with the same {@code poolSeed} draw on the same values. */
  Rows rows(int count, int distinct, long poolSeed, Random random) {
    Rows pool =
        Rows.random(
            List.of(key, text, low, high, list), 4 * distinct, distinct, new Random(poolSeed));
    List<List<Object>> values = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      values.add(
          IntStream.range(0, pool.layout().size())
              .mapToObj(column -> pool.values().get(random.nextInt(pool.size())).get(column))
              .toList());
    }
    return new Rows(pool.layout(), values).numbered(number);
  }
}
