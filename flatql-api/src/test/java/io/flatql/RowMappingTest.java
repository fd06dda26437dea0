package io.flatql;

import static io.flatql.FlatQLException.Code.AMBIGUOUS_NAME;
import static io.flatql.FlatQLException.Code.INVALID_VALUE;
import static io.flatql.FlatQLException.Code.TYPE_MISMATCH;
import static io.flatql.FlatQLException.Code.UNKNOWN_COLUMN;
import static io.flatql.Offices.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RowMappingTest {
  private static final FlatQL FLATQL = FlatQL.connect(new MockElasticsearch().client());

  enum Status {
    OPEN,
    PAID
  }

  record Line(String sku, long unitPrice) {}

  record Address(String city, Integer zip) {}

  private record Order(
      String id,
      Status status,
      List<Line> lines,
      Address shipTo,
      Optional<String> note,
      Set<String> tags) {}

  record Positive(int number) {
    Positive {
      if (number <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  public static final class Customer {
    public String country = "unknown";
    public int age;
    private String fullName;

    public Customer setFullName(String fullName) {
      this.fullName = fullName;
      return this;
    }
  }

  @Test
  void fillsRecordsByName() {
    QueryResult result =
        FLATQL.query(
            """
            FROM (VALUES
              ('a', 'paid', [{'unit_price': 3, 'SKU': 'x'}], 'Oslo', 150, 'hi', 'red', 0),
              ('b', NULL, [], NULL, NULL, NULL, NULL, 0)
            ) t(_id, status, lines, "ship_to.city", "ship_to.zip", note, tags, surplus) ORDER BY 1""");
    assertThat(result.rows(Order.class))
        .containsExactly(
            new Order(
                "a",
                Status.PAID,
                List.of(new Line("x", 3)),
                new Address("Oslo", 150),
                Optional.of("hi"),
                Set.of("red")),
            new Order("b", null, List.of(), null, Optional.empty(), null));
  }

  @Test
  void fillsAnOptionalObjectFromItsDottedColumns() {
    record Parcel(Optional<Address> to) {}
    String sql = "FROM (VALUES ('Oslo', 150), (NULL, NULL)) t(\"to.city\", \"to.zip\")";
    assertThat(FLATQL.query(sql).rows(Parcel.class))
        .containsExactly(
            new Parcel(Optional.of(new Address("Oslo", 150))), new Parcel(Optional.empty()));
  }

  @Test
  void fillsTheSettersAndFieldsOfBeans() {
    Customer customer =
        FLATQL.query("SELECT 'Ada' AS full_name, 36 AS age").one().as(Customer.class);
    assertThat(List.of(customer.fullName, customer.age, customer.country))
        .containsExactly("Ada", 36, "unknown");
    failure(UNKNOWN_COLUMN, () -> FLATQL.query("SELECT 1 AS other").rows(Customer.class));
  }

  @Test
  void mismatchNamesTheColumnAndTheComponentEvenWithoutRows() {
    assertThat(failure(TYPE_MISMATCH, () -> lines("'x' AS sku, 'dear' AS unit_price LIMIT 0")))
        .hasMessageContainingAll("\"unit_price\" is VARCHAR", "long Line.unitPrice");
    assertThat(failure(UNKNOWN_COLUMN, () -> lines("'x' AS sku, 1 AS unit_prize LIMIT 0")))
        .hasMessageContainingAll("Line.unitPrice", "unit_prize");
    assertThat(
            failure(
                AMBIGUOUS_NAME, () -> lines("'x' AS sku, 1 AS unit_price, 2 AS \"unit.price\"")))
        .hasMessageContainingAll("unit_price", "unit.price", "Line.unitPrice");
    failure(TYPE_MISMATCH, () -> FLATQL.stream("SELECT 1, 2").rows(Long.class));
  }

  @Test
  void valueThatDoesNotFitNamesTheColumnAndTheComponent() {
    assertThat(failure(TYPE_MISMATCH, () -> lines("'x' AS sku, 1.5 AS unit_price")))
        .hasMessageContainingAll("\"unit_price\" holds 1.5", "Line.unitPrice");
    assertThat(failure(TYPE_MISMATCH, () -> lines("'x' AS sku, NULL AS unit_price")))
        .hasMessageContainingAll("\"unit_price\" holds NULL", "Line.unitPrice");
    assertThat(
            failure(INVALID_VALUE, () -> FLATQL.query("SELECT 0 AS number").rows(Positive.class)))
        .hasRootCauseMessage("not positive");
  }

  static Stream<Arguments> conversions() {
    return Stream.of(
        Arguments.of("sum(7)", 7L),
        Arguments.of("7::BIGINT", 7),
        Arguments.of("7", (short) 7),
        Arguments.of("7", 7.0),
        Arguments.of("7.0::DOUBLE", BigInteger.valueOf(7)),
        Arguments.of("0.1", 0.1),
        Arguments.of("0.1::DOUBLE", new BigDecimal("0.1")),
        Arguments.of("'NaN'::DOUBLE", Float.NaN),
        Arguments.of("0.00000010", "0.00000010"),
        Arguments.of("[INTERVAL 1 DAY]", "[1 day]"),
        Arguments.of("'open'", Status.OPEN),
        Arguments.of("'00000000-0000-0001-0000-000000000002'", new UUID(1, 2)),
        Arguments.of("DATE '2026-10-01'", Instant.parse("2026-10-01T00:00:00Z")),
        Arguments.of("TIMESTAMP '2026-10-01'", LocalDate.of(2026, 10, 1)),
        Arguments.of("TIMESTAMP '2026-10-01 12:30:00+02'", LocalDateTime.of(2026, 10, 1, 10, 30)),
        Arguments.of("TIMESTAMP '2026-10-01 12:30:00'", OffsetDateTime.parse("2026-10-01T12:30Z")),
        Arguments.of("INTERVAL '1 day 2 hours'", Duration.ofHours(26)),
        Arguments.of("INTERVAL 14 MONTH", Period.of(1, 2, 0)),
        Arguments.of("{'city': 'Oslo', 'zip': NULL}", new Address("Oslo", null)));
  }

  @ParameterizedTest
  @MethodSource("conversions")
  void convertsWhereNothingIsLost(String value, Object expected) {
    assertThat(FLATQL.query("SELECT " + value).one().get(0, expected.getClass()))
        .isEqualTo(expected);
  }

  static Stream<Arguments> losses() {
    return Stream.of(
        Arguments.of("3000000000", Integer.class),
        Arguments.of("9007199254740993", Double.class),
        Arguments.of("'Infinity'::DOUBLE", BigDecimal.class),
        Arguments.of("'7'", Integer.class),
        Arguments.of("1", Boolean.class),
        Arguments.of("'lost'", Status.class),
        Arguments.of("TIMESTAMP '2026-10-01 12:30:00'", LocalDate.class),
        Arguments.of("INTERVAL 1 MONTH", Duration.class),
        Arguments.of("[1, 2]", Integer.class),
        Arguments.of("1", Map.class));
  }

  @ParameterizedTest
  @MethodSource("losses")
  void refusesWhereSomethingWouldBe(String value, Class<?> target) {
    Row row = FLATQL.query("SELECT " + value + " AS cell").one();
    assertThat(failure(TYPE_MISMATCH, () -> row.get(0, target)))
        .hasMessageContainingAll("cell", target.getSimpleName());
  }

  private static List<Line> lines(String selectList) {
    return FLATQL.query("SELECT " + selectList).rows(Line.class);
  }
}
