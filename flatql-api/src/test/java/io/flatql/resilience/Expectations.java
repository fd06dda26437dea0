package io.flatql.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.flatql.FlatQLException;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.testkit.TestElasticsearch;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** What the tests of this package assert alike. */
final class Expectations {
  /** Far longer than anything takes, so that a busy machine fails no test. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration POLL = Duration.ofMillis(20);

  private Expectations() {}

  static void assertFails(Executable work, FlatQLException.Code code, String... words) {
    FlatQLException failure = assertThrows(FlatQLException.class, work);
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    for (String word : words) {
      assertThat(failure).hasMessageContaining(word);
    }
  }

  /** Where a failure arose, if it is a fault in FlatQL itself. */
  static Optional<String> ownFault(FlatQLException failure) {
    if (failure.code() != FlatQLException.Code.INTERNAL_ERROR
        && !String.valueOf(failure.getMessage()).contains("thread's stack")) {
      return Optional.empty();
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return Optional.of(
        Stream.of(root.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("io.flatql"))
            .limit(2)
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
            .toList()
            .toString());
  }

  static void eventually(String expectation, BooleanSupplier holds) {
    eventually(expectation, PATIENCE, holds);
  }

  static void eventually(String expectation, Duration limit, BooleanSupplier holds) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!holds.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as(expectation).isPositive();
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Counts the ledger's contexts alone, since the node is shared with other tests. */
  static long openContexts(TestElasticsearch cluster) {
    return cluster
        .request("GET", "/ledger_*/_stats/search")
        .at("/_all/total/search/open_contexts")
        .asLong();
  }

  static void assertAllFreed(TestElasticsearch cluster) {
    eventually("the budget is given back", () -> MemoryBudget.jvmDefault().used() == 0);
    eventually("no context is open", () -> openContexts(cluster) == 0);
  }
}
