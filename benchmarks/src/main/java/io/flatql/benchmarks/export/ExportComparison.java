package io.flatql.benchmarks.export;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.ShopOptions;
import io.flatql.benchmarks.measure.Jvm;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.util.List;

/** Loads the shop, and runs {@link ExportRuns} in a JVM with a heap of 256 MB. */
public final class ExportComparison {
  private static final int DEFAULT_ORDERS = 10_000_000;
  private static final int DEFAULT_RUNS = 3;

  private ExportComparison() {}

  /** Takes the number of orders and the number of runs, both optional. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int orders = arguments.length > 0 ? Integer.parseInt(arguments[0]) : DEFAULT_ORDERS;
    int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : DEFAULT_RUNS;
    int status;
    try (TestCluster cluster = TestCluster.shared()) {
      new DataLoader(cluster).loadOrdersAndCustomers(ShopOptions.DEFAULT.withOrders(orders));
      status =
          Jvm.with(
                  List.of(
                      "-Xmx256m",
                      "-Dflatql.test.url=" + cluster.url(),
                      ExportRuns.class.getName(),
                      Integer.toString(orders),
                      Integer.toString(runs)))
              .inheritIO()
              .start()
              .waitFor();
    }
    System.exit(status);
  }
}
