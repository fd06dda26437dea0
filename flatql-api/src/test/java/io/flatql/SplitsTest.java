package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQLException.Code;
import io.flatql.generated.Answers;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.mock.MockElasticsearch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final SplitBy DAILY = SplitBy.interval("at", "1 day");
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final int DAYS = 3;
  private static final int PER_DAY = 400;
  private static final String JOIN =
      "SELECT v.id, v.at, u.name FROM \"visits_*\" v %s JOIN visitors u ON u.id = v.visitor";

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());
  private final FlatQL worker = FlatQL.connect(CLUSTER.newClient());
  private long contexts;

  /** A day per index, without _source. Half of the visits are one visitor's, some have no time. */
  @BeforeAll
  static void load() {
    for (int day = 0; day < DAYS; day++) {
      CLUSTER.createIndex(
          "visits_" + day,
          """
          {"settings": {"number_of_shards": 2}, "mappings": {"_source": {"enabled": false},
           "properties": {"id": {"type": "long"}, "visitor": {"type": "long"}, "at": {"type": "date"}}}}""");
      CLUSTER.load(
          "visits_" + day,
          IntStream.range(day * PER_DAY, (day + 1) * PER_DAY).mapToObj(SplitsTest::visit).toList());
    }
    CLUSTER.deleteIndex("visitors");
    CLUSTER.load(
        "visitors",
        IntStream.range(5, 3_000).mapToObj(id -> Map.of("id", id, "name", "v" + id)).toList());
  }

  private static String visit(int id) {
    Instant at = START.plus(Duration.ofDays(1).multipliedBy(id).dividedBy(PER_DAY));
    return "{\"id\": %d, \"visitor\": %s, \"at\": %s}"
        .formatted(
            id,
            id % 7 == 0 ? null : id % 2 == 0 ? "9" : "" + id % 40,
            id % 50 == 1 ? null : at.toEpochMilli());
  }

  @BeforeEach
  void countContexts() {
    contexts = CLUSTER.openSearchContexts();
  }

  @AfterEach
  void leavesNothingOpen() {
    assertThat(CLUSTER.openSearchContexts()).isLessThanOrEqualTo(contexts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT"})
  void eachDayOfAPatternSendsItsOwnKeys(String kind) {
    Relation join = flatql.sql(JOIN.formatted(kind));
    try (Splits splits = join.splits(DAILY)) {
      assertThat(splits.list())
          .extracting(split -> split.start().map(Instant::toString).orElse("NULL"))
          .containsExactly(
              "2026-03-01T00:00:00Z", "2026-03-02T00:00:00Z", "2026-03-03T00:00:00Z", "NULL");
      assertThat(rowsOf(splits)).isEqualTo(Answers.of(join.fetch(), false));
      assertThat(splits.columns()).isEqualTo(join.columns());

      List<StatementStats> stats = new ArrayList<>();
      worker.from(splits.list().get(1)).listener(endedInto(stats)).fetch();
      assertThat(stats.get(0).rowsFetched()).isLessThan(PER_DAY + 40);
    }
  }

  @Test
  void aPartLeavesTheScoreAsItIs() {
    Relation found =
        flatql.sql("SELECT id, _score FROM visitors WHERE match(name, 'v9 v900 v2900')");
    try (Splits splits = found.splits(SplitBy.parts(3))) {
      assertThat(splits.list()).hasSizeGreaterThan(1);
      assertThat(rowsOf(splits)).isEqualTo(Answers.of(found.fetch(), false));
    }
  }

  /** Shards answer in any order, and the settled choice is the least row. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT any_value(id) AS id FROM \"visits_*\" GROUP BY visitor",
        "SELECT id FROM \"visits_*\" QUALIFY row_number() OVER (PARTITION BY visitor) = 1"
      })
  void everySplitPicksTheSameOfTiedRows(String picks) {
    String sql = "SELECT v.id FROM \"visits_*\" v JOIN (%s) picked ON picked.id = v.id";
    Relation least = flatql.sql("SELECT min(id) AS id FROM \"visits_*\" GROUP BY visitor");
    try (Splits splits =
        flatql.sql(sql.formatted(picks)).splits(SplitBy.interval("v.at", "1 day"))) {
      assertThat(rowsOf(splits)).isEqualTo(Answers.of(least.fetch(), false));
    }
  }

  @Test
  void partsAreEvenAmongTheRowsThatMatch() {
    Relation rows = flatql.sql("SELECT id FROM \"visits_*\" WHERE id BETWEEN 200 AND 399");
    try (Splits splits = rows.splits(SplitBy.parts(5))) {
      assertThat(splits.list())
          .hasSize(5)
          .allSatisfy(
              split -> assertThat(worker.from(split).fetch().rows()).hasSizeBetween(30, 50));
      assertThat(rowsOf(splits)).isEqualTo(Answers.of(rows.fetch(), false));
    }
  }

  @Test
  void aSampleCutsALargeTableEvenly() {
    TestCluster cluster = TestCluster.shared();
    cluster.createIndex("sampled_parts", "{}");
    cluster.load("sampled_parts", BulkReadTest.documents(30_000, id -> Map.of("id", id)));
    try (Splits splits = flatql.sql("SELECT id FROM sampled_parts").splits(SplitBy.parts(2))) {
      List<Integer> sizes =
          splits.list().stream().map(split -> worker.from(split).fetch().rows().size()).toList();
      assertThat(sizes).hasSize(2).allMatch(size -> size > 13_000);
      assertThat(sizes.get(0) + sizes.get(1)).isEqualTo(30_000);
    } finally {
      cluster.deleteIndex("sampled_parts");
    }
  }

  @Test
  void aSplitCarriesParametersAndNowThroughJavaSerialization() throws Exception {
    Relation rows =
        flatql.sql(
            "SELECT DISTINCT at::DATE, now(), ?, ? FROM \"visits_*\" WHERE at >= ? AND visitor IN (?)",
            DayOfWeek.MONDAY,
            Duration.ofHours(1),
            START,
            List.of(9, 11));
    try (Splits splits = rows.splits(DAILY)) {
      List<List<Object>> constants = new ArrayList<>();
      for (Split split : splits) {
        constants.add(worker.from(copyOf(split)).fetch().one().values().subList(1, 4));
      }
      assertThat(constants).hasSize(DAYS).containsOnly(constants.get(0));
      assertThat(constants.get(0).get(1)).isEqualTo("MONDAY");
    }
  }

  @Test
  void splitsKeepTheirSchemaAndRowsWhileIndicesChange() {
    CLUSTER.deleteIndex("changing_2");
    CLUSTER.deleteIndex("changing_1");
    CLUSTER.load(
        "changing_1",
        "{\"at\": \"2026-01-01\", \"n\": 1}",
        "{\"at\": \"2026-01-02\", \"n\": [2, 3]}");
    try (Splits splits = flatql.from("changing_*").splits(DAILY)) {
      CLUSTER.load("changing_1", "{\"at\": \"2026-01-01\", \"n\": 4, \"more\": true}");
      CLUSTER.load("changing_2", "{\"at\": \"2026-01-02\", \"n\": \"five\"}");

      assertThat(rowsOf(splits))
          .containsExactly("[2026-01-01T00:00:00Z, [1]]", "[2026-01-02T00:00:00Z, [2, 3]]");
      try (Splits newer = splits.onNewerSnapshot()) {
        assertThat(rowsOf(newer)).hasSize(4);
      }
    }
  }

  @Test
  void anArrayThatTheSampleMissedFailsItsSplit() {
    CLUSTER.deleteIndex("late_array");
    CLUSTER.load("late_array", "{\"n\": 1}");
    flatql.query("FROM late_array");
    CLUSTER.load("late_array", "{\"n\": [2, 3]}");
    try (Splits splits = flatql.from("late_array").splits(SplitBy.parts(1))) {
      assertFails(() -> rowsOf(splits), Code.SCHEMA_CHANGED, "Declare it a list");
    }
  }

  @Test
  void indicesThatTheTimeFilterRulesOutAreNotHeld() {
    try (Splits splits = flatql.sql("FROM \"visits_*\" WHERE at >= '2026-03-03'").splits(DAILY)) {
      assertThat(splits.list()).hasSize(1);
      assertThat(CLUSTER.openSearchContexts() - contexts).isEqualTo(2);
    }
  }

  @Test
  void aFluentJoinThatGathersListsCanBeSplit() {
    Relation rows =
        flatql
            .from("visits_*")
            .as("v")
            .join(flatql.from("visitors").as("u"), Join.on("u.id = v.visitor").aggregate("found"))
            .select("v.id", "len(found)");
    for (SplitBy by : List.of(DAILY, SplitBy.parts(3))) {
      try (Splits splits = rows.splits(by)) {
        assertThat(splits.list()).hasSizeGreaterThan(2);
        assertThat(rowsOf(splits)).isEqualTo(Answers.of(rows.fetch(), false));
      }
    }
  }

  @Test
  void stepsOnASplitSeeItsRowsAlone() {
    try (Splits splits = flatql.from("visits_*").splits(DAILY)) {
      Relation day = splits.relation(splits.list().get(1));

      assertThat(day.orderBy("id DESC").limit(1).fetch().one().getLong("id")).isEqualTo(799);
      assertFails(
          day.where("id IN (SELECT id FROM visitors)")::fetch, Code.UNSUPPORTED, "visitors");
      assertFails(() -> day.unionAll(flatql.from("visits_0")), Code.UNSUPPORTED, "split");
    }
  }

  @Test
  void onePartKeepsTheOrder() {
    Relation sorted = flatql.sql("SELECT id, id FROM \"visits_*\" ORDER BY visitor DESC, id");
    try (Splits splits = sorted.splits(SplitBy.parts(1))) {
      QueryResult result = worker.from(splits.list().get(0)).fetch();

      assertThat(Answers.of(result, true)).isEqualTo(Answers.of(sorted.fetch(), true));
      assertThat(result.columns()).isEqualTo(sorted.columns());
    }
  }

  @Test
  void aSetIsTakenOverAndClosedElsewhere() {
    String sql = "SELECT id FROM \"visits_*\" WHERE id < ?";
    Splits splits = flatql.sql(sql, 10).splits(DAILY.keepAlive(Duration.ofMinutes(7)));
    String saved = splits.encode();

    assertFails(
        () -> worker.sql(sql, 11).resumeSplits(DAILY, saved), Code.INVALID_PARAMETER, "differ");
    try (Splits resumed = worker.sql(sql, 10).resumeSplits(DAILY, saved)) {
      resumed.renew();
      assertThat(resumed.keepAlive()).hasMinutes(7);
      assertThat(rowsOf(resumed)).hasSize(10);
    }
    assertFails(splits::renew, Code.SNAPSHOT_EXPIRED, "visits_*");
    assertFails(() -> rowsOf(splits), Code.SNAPSHOT_EXPIRED, "visits_*");
  }

  @Test
  void refusalsNameTheirCause() {
    flatql.registerDictionary("names", flatql.from("visitors"), "id", Duration.ofHours(1));
    Relation given = flatql.table("given", List.of(Map.of("n", 9))).as("g");

    assertFails(
        () -> flatql.sql(JOIN.formatted("RIGHT")).splits(DAILY),
        Code.NOT_SPLITTABLE,
        "v.at: it is the optional side");
    assertFails(
        () -> flatql.sql("SELECT dictGet('names', 'name', visitor) FROM visits_0").splits(DAILY),
        Code.NOT_SPLITTABLE,
        "dictionary");
    assertFails(
        () -> flatql.from("visits_0").join(given, Join.on("visitor = g.n")).splits(DAILY),
        Code.NOT_SPLITTABLE,
        "application data");
    assertFails(() -> flatql.sql("SHOW TABLES").splits(DAILY), Code.UNSUPPORTED, "query");
    assertFails(
        () -> SplitBy.interval("at", "1 month 1 day"), Code.INVALID_PARAMETER, "whole months");
    assertFails(() -> SplitBy.parts(0), Code.INVALID_PARAMETER, "parts");
    assertFails(() -> Split.decode("no split"), Code.INVALID_PARAMETER, "encode()");
  }

  @Test
  void theMockedClientCanBeSplitToo() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.load("events", "{\"at\": \"2026-01-01\"}", "{\"at\": \"2026-01-05\"}");
    Relation events = FlatQL.connect(mock.client()).from("events");
    try (Splits days = events.splits(DAILY);
        Splits parts = events.splits(SplitBy.parts(2))) {
      assertThat(days.list()).hasSize(2);
      assertThat(days.relation(days.list().get(1)).fetch().rows()).hasSize(1);
      assertThat(parts.relation(parts.list().get(0)).fetch().rows()).hasSize(2);
    }
  }

  private List<String> rowsOf(Splits splits) {
    return splits.list().stream()
        .map(split -> worker.from(Split.decode(split.encode())).fetch())
        .flatMap(result -> Answers.of(result, false).stream())
        .sorted()
        .toList();
  }

  private static StatementListener endedInto(List<StatementStats> stats) {
    return new StatementListener() {
      @Override
      public void onEnd(StatementStats total, FlatQLException failure) {
        stats.add(total);
      }
    };
  }

  private static Split copyOf(Split split) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
      objects.writeObject(split);
    }
    return (Split)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  private static void assertFails(ThrowingCallable call, Code code, String text) {
    assertThatThrownBy(call)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(
            FlatQLException.class, failure -> assertThat(failure.code()).isEqualTo(code));
  }
}
