package io.flatql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How many requests of a small statement wait for one another, on dynamically mapped indices. */
class RoundTripsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final Duration LATENCY = Duration.ofMillis(25);
  private static final int MOST_MORE_WHEN_COLD = 3;

  /** A late reply can make independent requests look serial, but never the reverse. */
  private static final int MOST_TRIES = 5;

  /** A statement in which {@code $} stands for a number that changes. */
  record Shape(String sql, int warmTrips) {}

  @BeforeAll
  static void load() {
    load("trip_buyers", 1_200, id -> Map.of("id", id, "name", "buyer " + id, "land", id % 5));
    load("trip_goods", 1_200, id -> Map.of("id", id, "name", "good " + id));
    load(
        "trip_orders",
        12_000,
        id ->
            Map.of(
                "id",
                id,
                "shop",
                id % 100,
                "buyer",
                id % 1_199,
                "good",
                id % 1_198,
                "note",
                "order " + id));
  }

  static Stream<Shape> shapes() {
    String two = "trip_orders o JOIN trip_buyers b ON b.id = o.buyer";
    String three = two + " JOIN trip_goods g ON g.id = o.good";
    return Stream.of(
        new Shape("SELECT note FROM trip_orders WHERE id = $", 1),
        new Shape("SELECT id FROM trip_orders WHERE note = 'order $'", 1),
        new Shape("SELECT id, note FROM trip_orders WHERE shop >= $ ORDER BY note LIMIT 20", 1),
        new Shape("SELECT o.note, b.name FROM " + two + " WHERE o.id = $", 2),
        new Shape("SELECT o.note, b.name, g.name FROM " + three + " WHERE o.id = $", 3),
        new Shape(
            "SELECT b.name, g.name FROM " + three + " WHERE o.shop = $ ORDER BY o.id LIMIT 20", 3),
        new Shape(
            IntStream.range(0, 8)
                .mapToObj(i -> "SELECT count(*) FROM trip_orders WHERE shop = $ + " + i)
                .collect(joining(" UNION ALL ")),
            1),
        new Shape(
            Stream.of("orders", "buyers", "goods")
                .map(table -> "SELECT id FROM trip_" + table + " WHERE id = $")
                .collect(joining(" UNION ALL ")),
            1),
        // Two of these open and close the point in time.
        new Shape(
            "SELECT p.id FROM trip_orders o JOIN trip_orders p USING (buyer) WHERE o.id = $", 4),
        new Shape("SELECT b.land, sum(o.shop) FROM " + two + " WHERE o.id > $ GROUP BY ALL", 4));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void aSmallStatementTakesFewRoundTrips(Shape shape) throws IOException {
    int mostCold = shape.warmTrips() + MOST_MORE_WHEN_COLD;
    List<SentRequest> cold = List.of();
    List<SentRequest> warm = List.of();
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      Thread statement = Thread.currentThread();
      proxy.alterReplies(
          reply -> {
            // A reply must not overtake the requests that are sent together with its own.
            while (statement.getState() == Thread.State.RUNNABLE) {
              LockSupport.parkNanos(LATENCY.toNanos() / 10);
            }
            LockSupport.parkNanos(LATENCY.toNanos());
            return reply;
          });
      for (int i = 0; i < MOST_TRIES; i++) {
        try (ElasticsearchClient client = CLUSTER.newClient(proxy.url())) {
          cold = fewer(cold, requests(client, shape, 1));
          warm = fewer(warm, requests(client, shape, 2));
        }
        if (roundTrips(cold) <= mostCold && roundTrips(warm) <= shape.warmTrips()) {
          break;
        }
      }
    }

    assertThat(roundTrips(warm)).as("warm: %s", warm).isBetween(1, shape.warmTrips());
    assertThat(roundTrips(cold)).as("cold: %s", cold).isBetween(1, mostCold);
  }

  @Test
  void aTextTooLongForItsKeywordTakesItsPlaceInTheOrder() {
    load("trip_notes", 50, id -> Map.of("id", id, "note", id == 30 ? "a".repeat(300) : "n" + id));
    FlatQL flatql = FlatQL.connect(CLUSTER.newClient());
    String sql = "SELECT id FROM trip_notes WHERE id <> ? ORDER BY note LIMIT 2 OFFSET ?";

    QueryResult without = flatql.query(sql, 30, 0);

    assertThat(without.rows(Long.class)).containsExactly(0L, 1L);
    assertThat(without.explain().requests())
        .noneMatch(request -> request.purpose() == SentRequest.Purpose.POINT_IN_TIME);
    assertThat(flatql.query(sql, 0, 1).rows(Long.class)).containsExactly(1L, 10L);
    assertThat(flatql.query(sql, 0, 0).rows(Long.class)).containsExactly(30L, 1L);
  }

  private static List<SentRequest> requests(ElasticsearchClient client, Shape shape, int number) {
    QueryResult result = FlatQL.connect(client).query(shape.sql().replace("$", "" + number));
    assertThat(result.rows()).isNotEmpty();
    return result.explain().requests();
  }

  private static List<SentRequest> fewer(List<SentRequest> best, List<SentRequest> latest) {
    return best.isEmpty() || roundTrips(latest) < roundTrips(best) ? latest : best;
  }

  /** The length of the longest series of requests of which none overlaps another. */
  private static int roundTrips(List<SentRequest> requests) {
    int trips = 0;
    Duration lastEnd = Duration.ZERO;
    for (SentRequest request :
        requests.stream().sorted(Comparator.comparing(RoundTripsTest::end)).toList()) {
      if (request.start().compareTo(lastEnd) >= 0) {
        trips++;
        lastEnd = end(request);
      }
    }
    return trips;
  }

  private static Duration end(SentRequest request) {
    return request.start().plus(request.time());
  }

  private static void load(String index, int count, IntFunction<Map<String, ?>> document) {
    CLUSTER.deleteIndex(index);
    CLUSTER.createIndex(index, "{}");
    CLUSTER.load(index, IntStream.range(0, count).mapToObj(document).toList());
  }
}
