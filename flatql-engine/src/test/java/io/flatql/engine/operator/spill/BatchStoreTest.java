package io.flatql.engine.operator.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.harness.Contexts;
import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.operator.Operator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchStoreTest {
  private static final List<SqlType> LONGS = List.of(ScalarType.BIGINT);
  private static final int MEGABYTE = 1 << 20;

  @TempDir private Path folder;

  @Test
  void givesBackEveryTypeFromMemoryOrDisk() {
    Random random = new Random(1);
    Rows rows =
        Rows.random(
            Items.map(RandomValues.TYPES, type -> new Symbol("column", type)), 300, 100, random);
    for (long memory : new long[] {0, 100_000, Contexts.AMPLE_MEMORY}) {
      try (ExecutionContext context = Contexts.withMemory(memory);
          BatchStore store = new BatchStore(rows.types(), context, "test")) {
        rows.batches(70, random).forEach(store::add);
        assertThat(context.addBytesOnDisk(0) == 0).isEqualTo(memory == Contexts.AMPLE_MEMORY);
        assertThat(store.rowCount()).isEqualTo(rows.size());
        assertThat(OperatorHarness.drain(store.read(rows.layout()))).isEqualTo(rows.values());
        assertThat(OperatorHarness.drain(store.drain(rows.layout()))).isEqualTo(rows.values());
      }
    }
  }

  @Test
  void movesFromTheHeapToDiskWithinTheBudget() {
    MemoryBudget budget = new MemoryBudget(24 * MEGABYTE);
    long before = ArrowMemory.allocated();
    try (ExecutionContext context = Contexts.of(budget, 10, folder, Long.MAX_VALUE)) {
      BatchStore store = new BatchStore(LONGS, context, "test");
      fill(store, 12);
      assertThat(context.addBytesOnDisk(0)).isZero();
      assertThat(budget.used()).isGreaterThanOrEqualTo(12L * MEGABYTE);
      assertThat(store.batch(11).column(0).get(9)).isEqualTo(11L);
      fill(store, 8);
      assertThat(context.addBytesOnDisk(0)).isPositive();
      assertThat(budget.used()).isZero();
      assertThat(ArrowMemory.allocated()).isEqualTo(before);
      for (int i = 0; i < store.batchCount(); i++) {
        assertThat(store.batch(i).column(0).get(9)).isEqualTo((long) i);
      }
    }
  }

  @Test
  void isFreedWithItsStatementAndThenRefusesToBeRead() {
    long before = ArrowMemory.allocated();
    ExecutionContext context =
        Contexts.of(new MemoryBudget(Contexts.AMPLE_MEMORY), 10, folder, Long.MAX_VALUE);
    BatchStore inMemory = new BatchStore(LONGS, context, "test");
    fill(inMemory, 10);
    fill(BatchStore.onDisk(LONGS, context, "test"), 1);
    Operator reader = inMemory.read(List.of(new Symbol("value", ScalarType.BIGINT)));
    context.close();
    assertThat(ArrowMemory.allocated()).isEqualTo(before);
    assertThat(context.addBytesOnDisk(0)).isZero();
    assertThat(folder).isEmptyDirectory();
    assertThatThrownBy(reader::next).hasMessageContaining("closed");
  }

  @Test
  void saysWhyItCannotSpill() throws IOException {
    assertFails(null, Long.MAX_VALUE, ErrorCode.MEMORY_LIMIT, "spilling is off");
    assertFails(folder, MEGABYTE, ErrorCode.SPILL_FAILED, "spillLimit");
    assertFails(
        Files.createFile(folder.resolve("file")),
        Long.MAX_VALUE,
        ErrorCode.SPILL_FAILED,
        "spillFolder");
  }

  @Test
  void partitionsKeepEqualKeysTogetherAndInOrder() {
    Random random = new Random(2);
    Rows rows =
        Rows.random(List.of(new Symbol("key", ScalarType.VARCHAR)), 2000, 200, random)
            .numbered(new Symbol("number", ScalarType.BIGINT));
    try (ExecutionContext context = Contexts.withMemory(50_000);
        Partitioner partitioner = new Partitioner(rows.types(), 5, 0, context, "test")) {
      rows.batches(300, random)
          .forEach(batch -> partitioner.add(batch, batch.select(new int[] {0})));
      long total = 0;
      for (BatchStore partition : partitioner.finish()) {
        List<List<Object>> members = OperatorHarness.drain(partition.drain(rows.layout()));
        Set<Object> keys = new HashSet<>(Items.map(members, row -> row.get(0)));
        assertThat(members)
            .isNotEmpty()
            .isEqualTo(rows.values().stream().filter(row -> keys.contains(row.get(0))).toList());
        total += members.size();
      }
      assertThat(total).isEqualTo(rows.size());
      assertThat(context.addBytesOnDisk(0)).isZero();
    }
  }

  private static void assertFails(Path spillFolder, long spillLimit, ErrorCode code, String hint) {
    try (ExecutionContext context =
        Contexts.of(new MemoryBudget(MEGABYTE), 10, spillFolder, spillLimit)) {
      assertThatThrownBy(() -> fill(new BatchStore(LONGS, context, "window"), 3))
          .hasFieldOrPropertyWithValue("code", code)
          .hasMessageContainingAll("window", hint);
    }
  }

  /** Adds batches of a megabyte, each full of its own number. */
  private static void fill(BatchStore store, int count) {
    int rows = MEGABYTE / Long.BYTES;
    for (int i = 0; i < count; i++) {
      store.add(
          new Batch(List.of(Vector.constant(ScalarType.BIGINT, store.batchCount(), rows)), rows));
    }
  }
}
