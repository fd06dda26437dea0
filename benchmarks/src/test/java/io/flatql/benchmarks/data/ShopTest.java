package io.flatql.benchmarks.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.benchmarks.data.ShopOptions.Variant;
import io.flatql.testkit.data.GeneratedTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShopTest {
  private static final ShopOptions SMALL = ShopOptions.DEFAULT.withOrders(2_000);

  @Test
  void theSeedDecidesTheData() {
    ShopOptions reseeded = new ShopOptions(SMALL.orders(), 1, 2, SMALL.variants());

    assertThat(new Shop(SMALL).orders().documents())
        .containsExactlyElementsOf(new Shop(SMALL).orders().documents())
        .doesNotContain(new Shop(reseeded).orders().documents().iterator().next());
  }

  @ParameterizedTest
  @EnumSource(Variant.class)
  void everyOrderJoinsOnceAndSomeCustomersAreIdle(Variant variant) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      for (GeneratedTable table : new Shop(SMALL.withVariants(variant)).tables()) {
        table.loadInto(duckDb);
      }

      assertThat(
              number(
                  duckDb,
                  """
                  SELECT count(*) FROM orders o JOIN customers USING (customer_id) JOIN products USING (product_id)
                  ASOF JOIN rates r ON r.currency = o.currency AND o.ordered_at >= r.valid_from"""))
          .isEqualTo(SMALL.orders());
      assertThat(
              number(duckDb, "SELECT count(*) FROM customers ANTI JOIN orders USING (customer_id)"))
          .isGreaterThanOrEqualTo(SMALL.customers() / 20);
      long busiest =
          number(duckDb, "SELECT count(*) FROM orders GROUP BY customer_id ORDER BY 1 DESC");
      assertThat(busiest > SMALL.orders() / 10).isEqualTo(variant == Variant.SKEWED_KEYS);
    }
  }

  private static long number(Connection duckDb, String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
