package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views, the application's functions, parameters of steps, and what the new forms fetch. */
class RegistrationsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "tickets",
        """
        {"mappings": {"properties": {"id": {"type": "long"}, "tenant": {"type": "keyword"},
          "note": {"type": "text"}, "at": {"type": "date"},
          "owner": {"properties": {"name": {"type": "keyword"}, "pay": {"type": "long"}}}}}}""");
    CLUSTER.load(
        "tickets",
        IntStream.range(0, 300)
            .mapToObj(
                id ->
                    Map.of(
                        "id",
                        id,
                        "tenant",
                        "t" + id % 3,
                        "note",
                        id < 3 ? "late" : "fine",
                        "at",
                        Instant.EPOCH.plusSeconds(id * 1700L).toString(),
                        "owner",
                        Map.of("name", "n" + id, "pay", id)))
            .toList());
  }

  @Test
  void viewHidesItsTableAndTakesFiltersAndAggregates() {
    flatql.registerView("Tickets", flatql.from("tickets").where("tenant = ?", "t1"));

    assertFetches("SELECT count(*) FROM tickets WHERE id < 30", 1, "[10]");

    assertFetches(
        "SELECT id, _score > 0, _id IS NULL, owner.name FROM tickets WHERE MATCH(note, 'late')",
        1,
        "[1, true, false, n1]");
    assertFetches(
        "SELECT _source ->> 'id', owner FROM tickets WHERE id = 1", 1, "[1, {name=n1, pay=1}]");
    assertThat(lines(flatql.sql("SHOW TABLES LIKE 'tickets'"))).containsExactly("[Tickets, view]");
    assertThat(lines(FlatQL.connect(CLUSTER.client()).sql("SELECT count(*) FROM tickets")))
        .containsExactly("[300]");
  }

  @Test
  void viewShowsNothingThatItLeavesOut() {
    flatql.registerView("names", flatql.sql("SELECT id, owner.name FROM tickets"));
    flatql.registerView("tenants", flatql.sql("SELECT tenant FROM tickets GROUP BY tenant"));

    assertThat(lines(flatql.sql("SELECT _index FROM names WHERE id = 1")))
        .containsExactly("[tickets]");
    assertThat(flatql.query("DESCRIBE names").rows())
        .extracting(row -> row.get(0))
        .containsExactly("id", "owner.name");
    for (String sql :
        List.of("_source FROM names", "owner FROM names", "note FROM names", "_id FROM tenants")) {
      assertThatThrownBy(() -> flatql.query("SELECT " + sql))
          .hasMessageContaining("Unknown column");
    }
  }

  @Test
  void viewsSeeOneAnotherButNotTheStatement() {
    flatql.registerView("outer_view", flatql.sql("SELECT max(id) FROM inner_view"));
    assertThatThrownBy(() -> flatql.query("FROM outer_view"))
        .hasMessageContaining("in the view outer_view");
    flatql.registerView("inner_view", flatql.from("tickets").where("id < :n", Map.of("n", 5)));

    assertThat(lines(flatql.sql("WITH tickets AS (SELECT 1 AS id) FROM outer_view")))
        .containsExactly("[4]");
    assertThat(lines(flatql.sql("WITH outer_view AS (SELECT ?) FROM outer_view", 9)))
        .containsExactly("[9]");
    assertThatThrownBy(() -> flatql.registerView("tickets", flatql.from("outer_view")))
        .isInstanceOf(FlatQLException.class)
        .hasMessageContaining("would read itself");
  }

  @Test
  void splitsCarryTheirViewsAndTheParametersOfSteps() {
    flatql.registerView("few", flatql.from("tickets").where("id < ?", 3));
    flatql.registerView("local", flatql.table("local", List.of(Map.of("id", 1))));
    FlatQL worker = FlatQL.connect(CLUSTER.client());
    worker.registerView("tickets", worker.sql("SELECT 0 AS id"));
    SplitBy daily = SplitBy.interval("at", "1 day");

    try (Splits splits = flatql.from("few").select("id * :by, at", Map.of("by", 2)).splits(daily)) {
      assertThat(
              splits.list().stream().flatMap(split -> worker.from(split).fetch().rows().stream()))
          .extracting(row -> row.get(0))
          .containsExactlyInAnyOrder(0L, 2L, 4L);
    }
    assertThatThrownBy(() -> flatql.sql("FROM few JOIN local USING (id)").splits(daily))
        .hasMessageContaining("exists in this JVM only");
    assertThatThrownBy(() -> flatql.sql("PIVOT few ON tenant").splits(daily))
        .hasMessageContaining("List them with IN");
  }

  @Test
  void functionIsFoldedAndResolvedLikeAnyOther() {
    flatql.registerFunction("Tenant_Of", long.class, String.class, id -> "t" + id);
    flatql.registerFunction(
        "half",
        List.of(BigDecimal.class),
        BigDecimal.class,
        values -> ((BigDecimal) values.get(0)).divide(BigDecimal.valueOf(2)));
    flatql.registerFunction("number", String.class, Integer.class, Integer::valueOf);

    assertFetches("SELECT count(*) FROM tickets WHERE tenant = tenant_of(2)", 1, "[100]");
    assertFetches(
        "SELECT tenant_of(id), tenant_of(NULL), half(id), TRY(number(note)) FROM tickets WHERE id = 5",
        1,
        "[t5, null, 2.5000000000, null]");
    assertThatThrownBy(() -> flatql.query("SELECT number('x')"))
        .hasMessageContaining("The function number failed")
        .hasRootCauseInstanceOf(NumberFormatException.class);
    assertThatThrownBy(
            () -> flatql.registerFunction("upper", String.class, String.class, text -> text))
        .hasMessageContaining("built-in");
    assertThatThrownBy(
            () -> flatql.registerFunction("f", Object.class, String.class, Object::toString))
        .hasMessageContaining("cannot take or give");
    assertThatThrownBy(() -> FlatQL.connect(CLUSTER.client()).query("SELECT half(1)"))
        .hasMessageContaining("Unknown function");
  }

  @Test
  void largeTableGetsJoinKeysThroughAViewAndTestsAFunctionOnDistinctValues() {
    FlatQL paged = FlatQL.builder(CLUSTER.client()).pageRows(8).fetchLimit(20).build();
    paged.registerView("own", paged.sql("FROM tickets WHERE tenant = ?", "t1"));
    paged.registerFunction("digit", String.class, Integer.class, tenant -> tenant.charAt(1) - '0');

    assertThat(
            lines(paged.sql("SELECT b.id FROM own a JOIN own b ON b.id = a.id + 3 WHERE a.id = 4")))
        .containsExactly("[7]");
    assertThat(
            lines(
                paged.sql(
                    "SELECT id FROM tickets WHERE digit(tenant) = 2 ORDER BY id DESC LIMIT 1")))
        .containsExactly("[299]");
    assertThat(lines(paged.sql("SELECT highlight(note) FROM own WHERE MATCH(note, 'late')")))
        .containsExactly("[[<em>late</em>]]");
  }

  @Test
  void stepsTakeNamedParameters() {
    Map<String, ?> zone = Map.of("zone", ZoneId.of("Asia/Tokyo"));
    Relation days =
        flatql
            .from("tickets")
            .groupBy("day(at AT TIME ZONE :zone)", zone)
            .select("day(at AT TIME ZONE :zone) AS d, count(*) * :weight AS n", Map.of("weight", 2))
            .where("min(id) < ?", 50)
            .orderBy("abs(d - :near)", Map.of("near", 2));

    assertThat(lines(days)).containsExactly("[2, 102]", "[1, 64]");
    assertThatThrownBy(
            () ->
                flatql
                    .from("tickets")
                    .groupBy("id + :n", Map.of("n", 1))
                    .select("id + :n", Map.of("n", 2)))
        .isInstanceOf(FlatQLException.class)
        .hasMessageContaining("two values");
  }

  @Test
  void pivotFindsItsValuesAndFetchesOnlyGroups() {
    assertFetches(
        "PIVOT (SELECT tenant, id FROM tickets) ON tenant USING max(id)", 10, "[297, 298, 299]");
    assertThat(flatql.sql("PIVOT tickets ON tenant GROUP BY note").columns())
        .extracting(Column::name)
        .containsExactly("note", "t0", "t1", "t2");
    assertThat(flatql.sql("PIVOT tickets ON tenant GROUP BY note").explain().toString())
        .contains("tickets");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM tickets WHERE at::TIME BETWEEN '08:00' AND '17:00'",
        "SELECT at::TIME, count(*) FROM tickets GROUP BY 1 ORDER BY 1",
        "SELECT hour(at::TIME), min(at::TIME), max(at::TIME) FROM tickets GROUP BY 1 ORDER BY 1",
        "SELECT id FROM tickets ORDER BY at::TIME DESC, id LIMIT 3",
        "SELECT at::DATE + TIME '09:00' < at, count(*) FROM tickets GROUP BY 1 ORDER BY 1",
        "SELECT to_char(at, 'YYYY-MM-DD Dy'), day_of_week(at), age(at, DATE '1970-01-01') > INTERVAL 25 HOURS, count(*) FROM tickets GROUP BY ALL ORDER BY ALL",
        "SELECT TRY(tenant::INT), TRY(ln(id)) IS NULL, count(*) FROM tickets GROUP BY ALL ORDER BY ALL",
        "SELECT count(*) FROM tickets WHERE len(list_filter(['t1', 't2'], x -> x = tenant)) > 0",
        "SELECT list_transform([1, 2], x -> x + day(at)), count(*) FROM tickets GROUP BY 1 ORDER BY 1",
        "SELECT tenant, mad(id), round(skewness(id * id), 6), round(entropy(note), 6) FROM tickets GROUP BY ROLLUP (tenant) ORDER BY 1"
      })
  void pushdownKeepsTheAnswer(String sql) {
    FlatQL plain = FlatQL.builder(CLUSTER.client()).pushdown(false).build();
    FlatQL eager = FlatQL.builder(CLUSTER.client()).pageRows(8).build();
    assertThat(lines(flatql.sql(sql)))
        .isEqualTo(lines(plain.sql(sql)))
        .isEqualTo(lines(eager.sql(sql)));
  }

  private void assertFetches(String sql, long mostRows, String row) {
    assertThat(lines(flatql.sql(sql).fetchLimit(mostRows))).containsExactly(row);
  }

  private static List<String> lines(Relation rows) {
    return rows.fetch().rows().stream().map(row -> row.values().toString()).toList();
  }
}
