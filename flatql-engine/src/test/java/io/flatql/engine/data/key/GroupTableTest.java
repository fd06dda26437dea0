package io.flatql.engine.data.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GroupTableTest {
  static List<SqlType> types() {
    return RandomValues.TYPES;
  }

  @ParameterizedTest
  @MethodSource("types")
  void numbersKeysInOrderOfAppearance(SqlType type) {
    Random random = new Random(1);
    Symbol key = new Symbol("key", type);
    checkAgainstComparison(Rows.random(List.of(key), 400, 60, random), random);
    checkAgainstComparison(
        Rows.random(List.of(key, new Symbol("flag", ScalarType.BOOLEAN)), 400, 20, random), random);
  }

  @Test
  void givesAllRowsOneIdWithoutKeys() {
    int[] ids = {7, 7, 7};
    GroupTable table = GroupTable.of(List.of());
    table.add(new Batch(List.of(), 3), ids);
    assertThat(ids).containsOnly(0);
    assertThat(table.size()).isOne();
  }

  @Test
  void keepsIdsAsKeysTurnFromDenseToSparseAndBack() {
    GroupTable table = GroupTable.of(List.of(ScalarType.BIGINT));
    Map<Long, Integer> expected = new HashMap<>();
    Random random = new Random(2);
    for (int round = 0; round < 200; round++) {
      int spread = round < 20 ? 100 : 20_000;
      long[] keys = random.longs(100, -spread, spread).toArray();
      int[] ids = new int[keys.length];
      table.find(longs(keys), ids);
      assertThat(ids)
          .isEqualTo(Arrays.stream(keys).mapToInt(key -> expected.getOrDefault(key, -1)).toArray());
      table.add(longs(keys), ids);
      assertThat(ids)
          .isEqualTo(
              Arrays.stream(keys)
                  .mapToInt(key -> expected.computeIfAbsent(key, absent -> expected.size()))
                  .toArray());
    }
  }

  @Test
  void tellsApartKeysWithOneHash() {
    long seed = 5;
    long[] firsts = {1, 2};
    // The second column cancels what the first made of the hash.
    Batch keys = longs(firsts).append(longs(KeyHashes.of(longs(firsts), seed)).columns());
    assertThat(KeyHashes.of(keys, seed)[0]).isEqualTo(KeyHashes.of(keys, seed)[1]);
    GroupTable table = new HashedGroupTable(List.of(ScalarType.BIGINT, ScalarType.BIGINT), seed);
    int[] ids = new int[2];
    table.add(keys.slice(0, 1), ids);
    table.find(keys, ids);
    assertThat(ids).containsExactly(0, GroupTable.ABSENT);
    table.add(keys, ids);
    assertThat(ids).containsExactly(0, 1);
    assertThat(Rows.valuesOf(table.keys(0, 2))).isEqualTo(Rows.valuesOf(keys));
  }

  private static void checkAgainstComparison(Rows rows, Random random) {
    GroupTable table = GroupTable.of(rows.types());
    RowOrder order = RowOrder.ascending(rows.layout().size(), false);
    List<Batch> seen = new ArrayList<>();
    for (Batch batch : rows.batches(50, random)) {
      int known = seen.size();
      long bound = table.byteSizeWith(batch);
      int[] found = new int[batch.rowCount()];
      int[] ids = new int[batch.rowCount()];
      table.find(batch, found);
      table.add(batch, ids);
      for (int row = 0; row < ids.length; row++) {
        Batch key = batch.slice(row, 1);
        int id =
            (int) seen.stream().takeWhile(other -> order.compare(key, 0, other, 0) != 0).count();
        if (id == seen.size()) {
          seen.add(key);
        }
        assertThat(ids[row]).isEqualTo(id);
        assertThat(found[row]).isEqualTo(id < known ? id : GroupTable.ABSENT);
      }
      assertThat(table.byteSize()).isLessThanOrEqualTo(bound + 512);
    }
    assertThat(Rows.valuesOf(table.keys(0, table.size())))
        .isEqualTo(Rows.valuesOf(Batch.concat(rows.types(), seen)));
  }

  private static Batch longs(long[] values) {
    return new Batch(
        List.of(new LongVector(ScalarType.BIGINT, values.length, values, null)), values.length);
  }
}
