package io.flatql.benchmarks.export;

import io.flatql.FlatQL;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.SplitBy;
import io.flatql.benchmarks.measure.Runs;
import io.flatql.export.Export;
import io.flatql.export.Format;
import io.flatql.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Streams and exports every order with its customer, in turns, and prints the median times. */
public final class ExportRuns {
  private static final String JOIN =
      """
      SELECT o.order_id, o.ordered_at, o.status, o.amount, c.name, c.country
      FROM orders o JOIN customers c ON c.customer_id = o.customer_id""";
  private static final int WARM_UP_ROWS = 500_000;

  private ExportRuns() {}

  /** Takes the number of orders and the number of runs. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("flatql-export");
    try (TestCluster cluster = TestCluster.shared()) {
      Relation join = FlatQL.connect(cluster.client()).sql(JOIN);
      Export.of(join.limit(WARM_UP_ROWS)).toFile(folder.resolve("warm-up"));
      compare(ways(join, folder), Long.parseLong(arguments[0]), Integer.parseInt(arguments[1]));
    } finally {
      try (Stream<Path> written = Files.walk(folder)) {
        for (Path path : written.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  /** Each gives the number of rows. The first is the measure of the others. */
  private static Map<String, Callable<Long>> ways(Relation join, Path folder) {
    Export export = Export.of(join).overwrite(true);
    Map<String, Callable<Long>> ways = new LinkedHashMap<>();
    ways.put("stream, reading no cell", () -> count(join));
    ways.put("one Parquet file", () -> export.toFile(folder.resolve("parquet")).rows());
    ways.put(
        "one Arrow stream",
        () -> export.format(Format.ARROW).toFile(folder.resolve("arrow")).rows());
    ways.put(
        "Parquet, a split per month",
        () ->
            export
                .inSplits(SplitBy.interval("ordered_at", "1 month"))
                .toFolder(folder.resolve("months"))
                .rows());
    return ways;
  }

  private static long count(Relation join) {
    try (RowStream rows = join.stream()) {
      return rows.rows().count();
    }
  }

  private static void compare(Map<String, Callable<Long>> ways, long rows, int runs)
      throws Exception {
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<String, Callable<Long>> way : ways.entrySet()) {
        long start = System.nanoTime();
        long given = way.getValue().call();
        if (given != rows) {
          throw new IllegalStateException(way.getKey() + " gave " + given + " rows of " + rows);
        }
        seconds
            .computeIfAbsent(way.getKey(), name -> new ArrayList<>())
            .add((System.nanoTime() - start) / 1e9);
      }
    }
    double streaming = Runs.median(seconds.values().iterator().next());
    System.out.printf(
        "| %,d rows, %d MB of heap | Seconds | Against streaming |%n|---|---|---|%n",
        rows, Runtime.getRuntime().maxMemory() >> 20);
    seconds.forEach(
        (name, times) ->
            System.out.printf(
                "| %s | %.1f | %.2fx |%n",
                name, Runs.median(times), Runs.median(times) / streaming));
  }
}
