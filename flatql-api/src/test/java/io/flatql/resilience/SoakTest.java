package io.flatql.resilience;

import static io.flatql.resilience.Expectations.assertAllFreed;
import static io.flatql.resilience.Expectations.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.sun.management.UnixOperatingSystemMXBean;
import io.flatql.Canceller;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.testkit.TestCluster;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many threads, random cancels, and a writer that replaces documents by equal ones: that moves them
 * within the index and changes no answer. The long form: {@code -Dflatql.test.soakSeconds=600},
 * with {@code -Dflatql.test.pauseMillis} as the longest pause of a thread between statements.
 */
class SoakTest {
  private static final int THREADS = 64;
  private static final Duration LENGTH =
      Duration.ofSeconds(Long.getLong("flatql.test.soakSeconds", 4));
  private static final int LONGEST_PAUSE_MILLIS =
      Integer.getInteger("flatql.test.pauseMillis", 500);

  /** What a client's pool may open, and the JVM may start, without anything having leaked. */
  private static final int SPARE_FILES = 12;

  private static final int SPARE_THREADS = 4;
  private static final long SPARE_HEAP = 8 << 20;

  private final TestCluster cluster = TestCluster.shared();
  private final ElasticsearchClient client = cluster.newClient();
  private final Map<String, List<String>> answers = Ledger.answers();
  private final LongAdder answered = new LongAdder();
  private final LongAdder cancelled = new LongAdder();

  private record Usage(long heap, int threads, long files) {
    static Usage now() {
      System.gc();
      return new Usage(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
          ManagementFactory.getThreadMXBean().getThreadCount(),
          ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
              ? system.getOpenFileDescriptorCount()
              : 0);
    }

    boolean isNear(Usage earlier) {
      return heap <= earlier.heap + SPARE_HEAP
          && threads <= earlier.threads + SPARE_THREADS
          && files <= earlier.files + SPARE_FILES;
    }
  }

  SoakTest() throws SQLException {}

  @Test
  void aBusyApplicationGetsRightAnswersAndLeaksNothing(@TempDir Path spillFolder) {
    Ledger.create(cluster, 2, 0);
    try (FlatQL kept =
        FlatQL.builder(client).memoryLimit(4 << 20).spillFolder(spillFolder).build()) {
      soak(kept, LENGTH.dividedBy(10));
      Usage before = Usage.now();
      soak(kept, LENGTH);
      assertAllFreed(cluster);
      eventually("usage returns to " + before, () -> Usage.now().isNear(before));
      System.out.printf(
          "%s answered, %s cancelled; %s, then %s%n", answered, cancelled, before, Usage.now());
    }
    assertThat(spillFolder).isEmptyDirectory();
    assertThat(answered.sum()).isPositive();
    assertThat(cancelled.sum()).isPositive();
  }

  private void soak(FlatQL kept, Duration length) {
    long end = System.nanoTime() + length.toNanos();
    List<CompletableFuture<?>> workers = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      boolean oneLiner = i % 2 == 0;
      Random random = new Random(length.toMillis() * THREADS + i);
      workers.add(
          repeat(
              end,
              LONGEST_PAUSE_MILLIS,
              random,
              () -> query(oneLiner ? FlatQL.connect(client) : kept, random)));
    }
    Random random = new Random(0);
    workers.add(repeat(end, 1 + LONGEST_PAUSE_MILLIS / 10, random, () -> rewrite(random)));
    workers.forEach(CompletableFuture::join);
  }

  private void query(FlatQL flatql, Random random) {
    String sql = Ledger.STATEMENTS.get(random.nextInt(Ledger.STATEMENTS.size()));
    Canceller canceller = new Canceller();
    if (random.nextInt(4) == 0) {
      CompletableFuture.delayedExecutor(random.nextInt(50), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(canceller::cancel);
    }
    Relation statement = flatql.sql(sql).cancelledBy(canceller);
    try {
      assertThat(
              random.nextBoolean()
                  ? Ledger.answer(statement.stream())
                  : Ledger.answer(statement.fetch()))
          .as(sql)
          .isEqualTo(answers.get(sql));
      answered.increment();
    } catch (FlatQLException failure) {
      if (failure.code() != FlatQLException.Code.CANCELLED || !canceller.isCancelled()) {
        throw failure;
      }
      cancelled.increment();
    }
  }

  private void rewrite(Random random) {
    cluster.load(
        Ledger.FIRST_ENTRIES,
        random.ints(40, 0, Ledger.ENTRY_COUNT).mapToObj(Ledger.Entry::first).toList());
  }

  private static CompletableFuture<?> repeat(
      long end, int longestPause, Random random, Runnable step) {
    return CompletableFuture.runAsync(
        () -> {
          while (System.nanoTime() - end < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(longestPause)));
            step.run();
          }
        },
        task -> new Thread(task).start());
  }
}
