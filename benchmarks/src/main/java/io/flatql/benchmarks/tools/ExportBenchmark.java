package io.flatql.benchmarks.tools;

import io.flatql.FlatQL;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.ShopOptions;
import io.flatql.export.Export;
import io.flatql.export.ExportResult;
import io.flatql.export.Format;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** One join of all orders, in a small heap: streamed, and exported. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 2)
@Measurement(iterations = 5)
public class ExportBenchmark {
  private static final String JOIN =
      """
      SELECT o.order_id, o.status, o.amount, o.ordered_at, p.title, p.category
      FROM orders o JOIN products p ON p.product_id = o.product_id""";
  private static final int COLUMNS = 6;

  @Param("1000000")
  public int orders;

  private final FlatQL flatql = FlatQL.connect(TestCluster.shared().client());
  private final Path file =
      Path.of(System.getProperty("java.io.tmpdir"), "export-" + UUID.randomUUID());

  @Setup
  public void load() {
    new DataLoader(TestCluster.shared()).loadShop(ShopOptions.DEFAULT.withOrders(orders));
  }

  @TearDown
  public void deleteFile() throws IOException {
    Files.deleteIfExists(file);
  }

  @Benchmark
  public void stream(Blackhole cells) {
    try (RowStream rows = flatql.stream(JOIN)) {
      for (Row row : rows) {
        for (int i = 0; i < COLUMNS; i++) {
          cells.consume(row.get(i));
        }
      }
    }
  }

  @Benchmark
  public ExportResult parquet() throws IOException {
    return Export.of(flatql.sql(JOIN)).overwrite(true).toFile(file);
  }

  @Benchmark
  public ExportResult arrow() throws IOException {
    return Export.of(flatql.sql(JOIN)).format(Format.ARROW).overwrite(true).toFile(file);
  }
}
