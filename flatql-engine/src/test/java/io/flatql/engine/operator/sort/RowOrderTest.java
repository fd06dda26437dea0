package io.flatql.engine.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowOrderTest {
  static List<SqlType> types() {
    return RandomValues.TYPES;
  }

  @ParameterizedTest
  @MethodSource("types")
  void sortsAsItComparesAndKeepsTiesInOrder(SqlType type) {
    Random random = new Random(3);
    for (int round = 0; round < 12; round++) {
      List<Symbol> layout = new ArrayList<>(List.of(new Symbol("key", type)));
      for (int i = round % 3; i > 0; i--) {
        layout.add(new Symbol("next", types().get(random.nextInt(types().size()))));
      }
      RowOrder order =
          RowOrder.of(
              Items.map(
                  layout, key -> new SortKey(key, random.nextBoolean(), random.nextBoolean())));
      Batch keys =
          Rows.random(layout, random.nextInt(1500), round % 2 == 0 ? 6 : 900, random).batch();
      int[] expected =
          IntStream.range(0, keys.rowCount())
              .boxed()
              .sorted((first, second) -> order.compare(keys, first, keys, second))
              .mapToInt(row -> row)
              .toArray();
      assertThat(order.sort(keys, new Cancellation(null))).isEqualTo(expected);
    }
  }

  @Test
  void placesNullsApartFromTheDirection() {
    Symbol key = new Symbol("key", ScalarType.DOUBLE);
    Batch keys =
        new Batch(
            List.of(Vector.of(key.type(), Arrays.asList(0.0, null, Double.NaN, -0.0, -1.0))), 5);
    Cancellation running = new Cancellation(null);
    assertThat(RowOrder.of(List.of(new SortKey(key, true, false))).sort(keys, running))
        .containsExactly(2, 0, 3, 4, 1);
    assertThat(RowOrder.of(List.of(new SortKey(key, false, true))).sort(keys, running))
        .containsExactly(1, 4, 0, 3, 2);
  }

  @Test
  void stopsWhenCancelled() {
    long[] values = new Random(4).longs(100_000).toArray();
    Batch keys =
        new Batch(
            List.of(new LongVector(ScalarType.BIGINT, values.length, values, null)), values.length);
    Cancellation cancelled = new Cancellation(null);
    cancelled.cancel();
    assertThatThrownBy(() -> RowOrder.ascending(1, false).sort(keys, cancelled))
        .hasMessageContaining("cancelled");
  }
}
