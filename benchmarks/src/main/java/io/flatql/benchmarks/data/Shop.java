package io.flatql.benchmarks.data;

import io.flatql.benchmarks.data.ShopOptions.Variant;
import io.flatql.testkit.data.GeneratedTable;
import io.flatql.testkit.data.GeneratedTable.Column;
import io.flatql.testkit.data.GeneratedTable.ColumnType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Generates the tables of a shop over one year.
 *
 * <ul>
 *   <li>Every order has exactly one customer, one product, and a rate in force for its currency.
 *   <li>One customer in twenty never orders.
 *   <li>There are 5 statuses, 100 countries and 320 cities. Unless keys are skewed, the customers
 *       of one city have about 3,100 of each million orders.
 * </ul>
 */
public final class Shop {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();
  private static final int COUNTRIES = 100;
  private static final int CITIES = 320;
  private static final int CATEGORIES = 50;
  private static final int CUSTOMERS_PER_IDLE_ONE = 20;
  private static final int ORDERS_PER_RATE = 50;
  private static final int SKEW_EXPONENT = 4;
  private static final List<String> STATUSES =
      List.of("placed", "paid", "shipped", "delivered", "returned");
  private static final List<String> CHANNELS = List.of("web", "app", "phone", "store");
  private static final List<String> SEGMENTS = List.of("consumer", "business", "public");
  private static final List<String> CURRENCIES =
      List.of("AUD", "BRL", "CAD", "CHF", "CNY", "EUR", "GBP", "INR", "JPY", "USD");
  private static final List<String> WORDS =
      List.of("leave", "at", "door", "call", "before", "gift", "wrap", "fragile", "urgent", "desk");

  private interface RowMaker {
    List<?> make(int number, SplittableRandom random);
  }

  private final ShopOptions options;
  private final ColumnType keyType;

  public Shop(ShopOptions options) {
    this.options = options;
    this.keyType = options.has(Variant.NUMERIC_KEYS) ? ColumnType.LONG : ColumnType.KEYWORD;
  }

  public List<GeneratedTable> tables() {
    return List.of(orders(), customers(), products(), rates());
  }

  /** The value of a key column for the row with this number, from 0. */
  public Object key(int number) {
    return keyType == ColumnType.LONG ? Long.valueOf(number) : "K" + number;
  }

  /** The name of a city, by its number from 0. */
  public static String city(int number) {
    return "city-" + number;
  }

  /** Orders, in the order of their times. */
  public GeneratedTable orders() {
    return table(
        "orders",
        options.orders(),
        List.of(
            new Column("order_id", keyType),
            new Column("customer_id", keyType),
            new Column("product_id", keyType),
            new Column("status", ColumnType.KEYWORD),
            new Column("channel", ColumnType.KEYWORD),
            new Column("currency", ColumnType.KEYWORD),
            new Column("quantity", ColumnType.INTEGER),
            new Column("amount", ColumnType.DOUBLE),
            new Column("ordered_at", ColumnType.DATE),
            new Column("note", ColumnType.KEYWORD)),
        (number, random) ->
            List.of(
                key(number),
                key(orderingCustomer(random)),
                key(draw(options.products(), random)),
                pick(STATUSES, random),
                pick(CHANNELS, random),
                pick(CURRENCIES, random),
                random.nextInt(1, 21),
                price(10_000, random),
                timeOfYear((number + random.nextDouble()) / options.orders()),
                note(random)));
  }

  public GeneratedTable customers() {
    return table(
        "customers",
        options.customers(),
        List.of(
            new Column("customer_id", keyType),
            new Column("name", ColumnType.KEYWORD),
            new Column("country", ColumnType.KEYWORD),
            new Column("city", ColumnType.KEYWORD),
            new Column("segment", ColumnType.KEYWORD),
            new Column("credit", ColumnType.DOUBLE),
            new Column("joined_at", ColumnType.DATE)),
        (number, random) ->
            List.of(
                key(number),
                "Customer " + number,
                "country-" + random.nextInt(COUNTRIES),
                city(random.nextInt(CITIES)),
                pick(SEGMENTS, random),
                price(50_000, random),
                timeOfYear(-random.nextDouble())));
  }

  public GeneratedTable products() {
    return table(
        "products",
        options.products(),
        List.of(
            new Column("product_id", keyType),
            new Column("title", ColumnType.KEYWORD),
            new Column("category", ColumnType.KEYWORD),
            new Column("price", ColumnType.DOUBLE)),
        (number, random) ->
            List.of(
                key(number),
                "Product " + number,
                "category-" + random.nextInt(CATEGORIES),
                price(500, random)));
  }

  /** Exchange rates at even intervals, for an ASOF join by currency and time. */
  public GeneratedTable rates() {
    int perCurrency = Math.max(1, options.orders() / ORDERS_PER_RATE / CURRENCIES.size());
    return table(
        "rates",
        perCurrency * CURRENCIES.size(),
        List.of(
            new Column("currency", ColumnType.KEYWORD),
            new Column("valid_from", ColumnType.DATE),
            new Column("rate", ColumnType.DOUBLE)),
        (number, random) ->
            List.of(
                CURRENCIES.get(number / perCurrency),
                timeOfYear((double) (number % perCurrency) / perCurrency),
                price(2, random)));
  }

  private GeneratedTable table(String name, int count, List<Column> columns, RowMaker maker) {
    return new GeneratedTable(
        name,
        columns,
        () -> {
          SplittableRandom random = new SplittableRandom(options.seed() ^ name.hashCode());
          return IntStream.range(0, count).mapToObj(number -> maker.make(number, random));
        });
  }

  private int orderingCustomer(SplittableRandom random) {
    while (true) {
      int customer = draw(options.customers(), random);
      if ((customer + 1) % CUSTOMERS_PER_IDLE_ONE != 0) {
        return customer;
      }
    }
  }

  private int draw(int count, SplittableRandom random) {
    return options.has(Variant.SKEWED_KEYS)
        ? (int) (count * StrictMath.pow(random.nextDouble(), SKEW_EXPONENT))
        : random.nextInt(count);
  }

  private static String note(SplittableRandom random) {
    return String.join(
        " ", random.ints(random.nextInt(3, 9), 0, WORDS.size()).mapToObj(WORDS::get).toList());
  }

  private static String pick(List<String> values, SplittableRandom random) {
    return values.get(random.nextInt(values.size()));
  }

  private static double price(int most, SplittableRandom random) {
    return random.nextInt(1, most * 100) / 100.0;
  }

  private static Instant timeOfYear(double fraction) {
    return START.plusMillis((long) (fraction * YEAR_MILLIS));
  }
}
