package io.flatql.benchmarks.memory;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.mock.MockElasticsearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The forked JVM: runs statements with default settings, and prints a line of figures for each. */
final class Trial {
  static final String MARK = "measured ";

  private static final Path STATUS = Path.of("/proc/self/status");

  private Trial() {}

  /** The arguments are the rows, whether they are indexed, the threads, and the statements. */
  public static void main(String[] arguments) throws IOException {
    WideTable table =
        new WideTable(Integer.parseInt(arguments[0]), Boolean.parseBoolean(arguments[1]));
    int threads = Integer.parseInt(arguments[2]);
    FlatQL flatql =
        FlatQL.connect((table.indexed() ? TestCluster.shared() : new MockElasticsearch()).client());
    MemoryBudget budget = MemoryBudget.jvmDefault();
    for (String name : List.of(arguments).subList(3, arguments.length)) {
      Runnable statement = () -> LargeStatement.valueOf(name).runAndCheck(flatql, table);
      Duration processorBefore = processorTime();
      long started = System.nanoTime();
      Stream.generate(() -> CompletableFuture.runAsync(statement, task -> new Thread(task).start()))
          .limit(threads)
          .toList()
          .forEach(CompletableFuture::join);
      System.out.printf(
          "%s%s %d %d %d %d %d%n",
          MARK,
          name,
          Duration.ofNanos(System.nanoTime() - started).toMillis(),
          processorTime().minus(processorBefore).toMillis(),
          budget.peak(),
          budget.limit(),
          peakResidentBytes());
    }
    if (200L * table.rows() > budget.limit()) {
      expectRefusal(flatql, table);
    }
  }

  private static void expectRefusal(FlatQL flatql, WideTable table) {
    try {
      flatql.query("SELECT * FROM " + table.sql() + " t");
      throw new IllegalStateException("A result larger than the budget was held");
    } catch (FlatQLException refusal) {
      if (!String.valueOf(refusal.getMessage()).contains("Read it with stream")) {
        throw refusal;
      }
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /** Only Linux tells; elsewhere it is 0. */
  private static long peakResidentBytes() throws IOException {
    if (!Files.exists(STATUS)) {
      return 0;
    }
    return Files.readAllLines(STATUS).stream()
        .filter(line -> line.startsWith("VmHWM"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
        .sum();
  }
}
