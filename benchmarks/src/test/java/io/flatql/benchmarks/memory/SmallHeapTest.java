package io.flatql.benchmarks.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SmallHeapTest {
  private static final List<LargeStatement> ALL = List.of(LargeStatement.values());

  @Test
  void rowsLargerThanTheHeapStreamToTheRightAnswer() throws IOException, InterruptedException {
    assertWithinLimits(SmallHeap.measure(new WideTable(300_000, false), "64m", 1, ALL));
  }

  @Test
  void manyStatementsSpillAtOnce() throws IOException, InterruptedException {
    assertWithinLimits(SmallHeap.measure(new WideTable(12_000, false), "64m", 16, ALL));
  }

  private static void assertWithinLimits(List<SmallHeap.Figures> measured) {
    assertThat(measured)
        .hasSameSizeAs(ALL)
        .allSatisfy(
            figures -> {
              assertThat(figures.budgetPeak()).isBetween(1L, figures.budgetLimit());
              assertThat(figures.residentPeak()).isLessThan(512L << 20);
            });
  }
}
