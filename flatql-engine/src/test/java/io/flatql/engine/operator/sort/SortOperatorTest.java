package io.flatql.engine.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.harness.Contexts;
import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.type.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SortOperatorTest {
  private static final Symbol NUMBER = new Symbol("number", ScalarType.BIGINT);

  @Test
  void sortsStablyWithAnyLimit() {
    long[] limits = {Limit.ALL, Limit.ALL, 0, 1, 7, 150, 100_000};
    for (int seed = 0; seed < 21; seed++) {
      Random random = new Random(seed);
      Symbol first = new Symbol("first", RandomValues.TYPES.get(seed % RandomValues.TYPES.size()));
      Symbol second = new Symbol("second", ScalarType.VARCHAR);
      Rows rows =
          Rows.random(List.of(first, second), random.nextInt(500), 12, random).numbered(NUMBER);
      List<SortKey> order =
          Items.map(
              List.of(first, seed % 2 == 0 ? second : new IsNull(second)),
              key -> new SortKey(key, random.nextBoolean(), random.nextBoolean()));
      long limit = limits[seed % limits.length];
      new OperatorHarness(
              seed,
              List.of(rows),
              (inputs, context) -> new SortOperator(inputs.get(0), order, limit, context))
          .givesInOrder(sorted(rows, order, limit));
    }
  }

  @Test
  void mergesMoreRunsThanItMayKeepOpen() {
    Random random = new Random(1);
    Symbol key = new Symbol("key", ScalarType.INTEGER);
    Rows rows = Rows.random(List.of(key), 900, 30, random).numbered(NUMBER);
    List<SortKey> order = List.of(SortKey.ascending(key));
    try (ExecutionContext context = Contexts.withMemory(0);
        Operator sort =
            new SortOperator(
                new BatchesOperator(rows.layout(), rows.batches(4, random)),
                order,
                Limit.ALL,
                context)) {
      assertThat(OperatorHarness.drain(sort)).isEqualTo(sorted(rows, order, Limit.ALL));
    }
  }

  @Test
  void topRowsNeedNeitherMemoryNorDiskForTheRest() {
    Rows rows = new Rows(List.of(), Collections.nCopies(50_000, List.of())).numbered(NUMBER);
    List<SortKey> order = List.of(new SortKey(NUMBER, true, false));
    try (ExecutionContext context = Contexts.of(new MemoryBudget(32 << 10), 100, null, 0);
        Operator sort =
            new SortOperator(
                new BatchesOperator(rows.layout(), rows.batches(100, new Random(1))),
                order,
                2,
                context)) {
      assertThat(OperatorHarness.drain(sort)).containsExactly(List.of(49_999L), List.of(49_998L));
    }
  }

  private static List<List<Object>> sorted(Rows rows, List<SortKey> order, long limit) {
    Batch keys =
        Projection.compile(Items.map(order, SortKey::expr), rows.layout()).evaluate(rows.batch());
    RowOrder comparison = RowOrder.of(order);
    return IntStream.range(0, rows.size())
        .boxed()
        .sorted((first, second) -> comparison.compare(keys, first, keys, second))
        .limit(limit)
        .map(rows.values()::get)
        .toList();
  }
}
