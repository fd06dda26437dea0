package io.flatql.benchmarks.tools;

import io.flatql.FlatQL;
import io.flatql.Join;
import io.flatql.JoinType;
import io.flatql.QueryResult;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.Shop;
import io.flatql.benchmarks.data.ShopOptions;
import io.flatql.jdbc.FlatQLDataSource;
import io.flatql.testkit.TestCluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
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
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Whole statements on a real node: a million joined rows through each interface, and a dictionary
 * beside its join.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 4, time = 2)
public class InterfaceBenchmark {
  private static final String JOIN =
      " FROM orders o JOIN products p ON p.product_id = o.product_id";
  private static final String ALL_SALES = "SELECT o.order_id, o.amount, p.title" + JOIN;
  private static final String ONE_CUSTOMER = " WHERE o.customer_id = ?";
  private static final int COLUMNS = 3;

  /** A row of the join. */
  public record Sale(String orderId, double amount, String title) {}

  /** Whose orders a small statement reads. A join has counted those of the same customer before. */
  @State(Scope.Thread)
  public static class Customer {
    @Param({"false", "true"})
    public boolean isAlwaysTheSame;

    private final Shop shop = new Shop(ShopOptions.DEFAULT);
    private int number;

    Object next() {
      number = isAlwaysTheSame ? number : (number + 1) % ShopOptions.DEFAULT.customers();
      return shop.key(number);
    }
  }

  private final FlatQL flatql = FlatQL.connect(TestCluster.shared().client());

  @Setup
  public void load() {
    new DataLoader(TestCluster.shared()).loadShop(ShopOptions.DEFAULT);
    flatql.registerDictionary(
        "products", flatql.from("products"), "product_id", Duration.ofHours(1));
  }

  @Benchmark
  public void sql(Blackhole cells) {
    consume(flatql.stream(ALL_SALES), cells);
  }

  @Benchmark
  public void fluent(Blackhole cells) {
    consume(
        flatql
            .from("orders")
            .as("o")
            .join(
                flatql.from("products").as("p"),
                Join.on("p.product_id = o.product_id").type(JoinType.INNER))
            .select("o.order_id", "o.amount", "p.title")
            .stream(),
        cells);
  }

  @Benchmark
  public void records(Blackhole sales) {
    try (Stream<Sale> rows = flatql.stream(ALL_SALES).rows(Sale.class)) {
      rows.forEach(sales::consume);
    }
  }

  @Benchmark
  public void jdbc(Blackhole cells) throws SQLException {
    try (Connection connection = new FlatQLDataSource(flatql).getConnection()) {
      ResultSet rows = connection.createStatement().executeQuery(ALL_SALES);
      while (rows.next()) {
        for (int i = 1; i <= COLUMNS; i++) {
          cells.consume(rows.getObject(i));
        }
      }
    }
  }

  @Benchmark
  @Warmup(iterations = 7, time = 2)
  public QueryResult smallJoin(Customer customer) {
    return flatql.query(ALL_SALES + ONE_CUSTOMER, customer.next());
  }

  @Benchmark
  @Warmup(iterations = 7, time = 2)
  public QueryResult smallDictionary(Customer customer) {
    return flatql.query(
        "SELECT o.order_id, o.amount, dictGet('products', 'title', o.product_id) FROM orders o"
            + ONE_CUSTOMER,
        customer.next());
  }

  /** The floor for the dictionary: the same rows, with nothing looked up. */
  @Benchmark
  @Warmup(iterations = 7, time = 2)
  public QueryResult smallWithoutLookup(Customer customer) {
    return flatql.query(
        "SELECT o.order_id, o.amount, o.product_id FROM orders o" + ONE_CUSTOMER, customer.next());
  }

  private static void consume(RowStream rows, Blackhole cells) {
    try (rows) {
      for (Row row : rows) {
        for (int i = 0; i < COLUMNS; i++) {
          cells.consume(row.get(i));
        }
      }
    }
  }
}
