package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Distances and boxes: the cluster narrows them, and its rounding never shows in the rows. */
class GeoSearchTest {
  private final FlatQL flatql = FlatQL.connect(Market.cluster().client());
  private final FlatQL unpushed = FlatQL.builder(Market.cluster().client()).pushdown(false).build();

  @Test
  void distancesAndTheirOrderAreThoseOfTheRequest() {
    JsonNode hits =
        Market.search("{'size': 10, 'sort': {'_geo_distance': {'place': '49.3,12.4'}}}")
            .at("/hits/hits");
    QueryResult nearest =
        flatql.query(
            "SELECT id, geo_distance(place, ?, ?) AS metres FROM wares ORDER BY metres LIMIT 10",
            49.3,
            12.4);

    for (int i = 0; i < 10; i++) {
      assertThat(nearest.rows().get(i).getInt(0)).isEqualTo(hits.get(i).at("/_source/id").asInt());
      assertThat(nearest.rows().get(i).getDouble(1))
          .isCloseTo(hits.get(i).at("/sort/0").asDouble(), within(0.02));
    }
    assertThat(Market.reads(nearest.explain())).hasSize(1);
    assertThat(Market.rowsFetched(nearest.explain())).isLessThan(20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "geo_distance(place, 49.3, 12.4) < 30000",
        "geo_distance(place, 49, 12) <= 0",
        "geo_distance(place, 49.3, 12.4) / 1000 < 30",
        "geo_distance(place, 49, 12) <= geo_distance(49, 13, 49, 12)",
        "geo_distance(place, 49, 12) < geo_distance(49, 13, 49, 12)",
        "round(geo_distance(place, 49.3, 12.4) / 1000) <= 30",
        "CAST(geo_distance(place, 49.3, 12.4) * 0.001 AS INTEGER) BETWEEN 20 AND 30",
        "NOT ceil(geo_distance(place, 49, 12) / 1609.344) < 150",
        "geo_distance(place, {'lat': 49.3, 'lon': 12.4}) < 30000",
        "geo_distance(place, 49, 12) BETWEEN 20000 AND 40000",
        "NOT geo_distance(place, 49, 12) < 250000",
        "geo_distance(place, -49, -168) > 19990000",
        "geo_distance(stops, 45, 3) < 1000",
        "geo_distance(stops, 45, 3) > 1200000",
        "place.lat BETWEEN 49 AND 49.5 AND place.lon BETWEEN 11 AND 12",
        "place.lat > 49.9 OR place.lon <= 10",
        "NOT (place.lat < 50)"
      })
  void aBoundIsPushed(String condition) {
    String sql = "SELECT id FROM wares WHERE " + condition + " ORDER BY id";
    QueryResult pushed = flatql.query(sql);

    assertThat(pushed.rows()).isNotEmpty().isEqualTo(unpushed.query(sql).rows());
    assertThat(Market.rowsFetched(pushed.explain())).isLessThan(pushed.rows().size() + 60);
    assertThat(flatql.query("SELECT count(*) FROM wares WHERE " + condition).one().getInt(0))
        .isEqualTo(pushed.rows().size());
  }

  @Test
  void bothEndsCanBePoints() {
    Row distances =
        flatql
            .query(
                "SELECT geo_distance(a.place, b.place), geo_distance(49, 11, 50, 12) FROM wares a, wares b WHERE a.id = 10 AND b.id = 20")
            .one();

    assertThat(distances.getDouble(0)).isEqualTo(distances.getDouble(1));
  }

  @Test
  void aCountWithinABoxFetchesNoDocument() {
    QueryResult count =
        flatql.query(
            "SELECT count(*) FROM wares WHERE place.lat BETWEEN 48.5 AND 49.5 AND place.lon BETWEEN 10.5 AND 12.5");

    assertThat(count.one().getLong(0))
        .isEqualTo(
            Market.search(
                    "{'query': {'geo_bounding_box': {'place': {'bottom': 48.5, 'top': 49.5, 'left': 10.5, 'right': 12.5}}}}")
                .at("/hits/total/value")
                .asLong());
    assertThat(Market.rowsFetched(count.explain())).isEqualTo(1);
  }

  @Test
  void pointsOnBothSidesOfABoxAreNotInIt() {
    List<Map<String, Object>> routes =
        new ArrayList<>(Collections.nCopies(3_000, Map.of("place", "5,5")));
    routes.add(1_500, Map.of("place", List.of("1,5", "9,5")));
    TestCluster.shared()
        .createIndex(
            "routes", "{\"mappings\": {\"properties\": {\"place\": {\"type\": \"geo_point\"}}}}");
    TestCluster.shared().load("routes", routes);

    assertThat(
            flatql
                .query("SELECT count(*) FROM routes WHERE place.lat BETWEEN 4 AND 6")
                .one()
                .getInt(0))
        .isEqualTo(3_000);
  }

  @Test
  void aCountWithinADistanceFetchesNoDocument() {
    QueryResult count =
        flatql.query("SELECT count(*) FROM wares WHERE geo_distance(place, 49.3, 12.4) < 90000");

    assertThat(count.one().getLong(0))
        .isEqualTo(
            Market.search("{'query': {'geo_distance': {'distance': '90km', 'place': '49.3,12.4'}}}")
                .at("/hits/total/value")
                .asLong());
    assertThat(Market.rowsFetched(count.explain())).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "wares w ORDER BY geo_distance(place, 49, 12), price DESC, w.id LIMIT 3",
        "wares w WHERE seller IN (0, 10, 20, 30, 40) ORDER BY geo_distance(place, 49, 12), w.id LIMIT 5 OFFSET 9",
        "wares w WHERE id < 40 ORDER BY geo_distance(place, 49, 12), w.id LIMIT 38",
        "wares w ORDER BY geo_distance(place, 49, 12) / 1000, w.id LIMIT 9",
        "wares w ORDER BY round(geo_distance(place, 49.3, 12.4) / 1000) LIMIT 9 OFFSET 5",
        "wares w ORDER BY floor(geo_distance(place, 49.3, 12.4) / 25000), price, w.id LIMIT 9",
        "wares w ORDER BY geo_distance(stops, 45.1, 3), w.id LIMIT 7",
        "wares w JOIN vendors v ON v.id = seller AND open ORDER BY geo_distance(place, 49, 12), w.id LIMIT 10"
      })
  void nearestFirstIsPushed(String rest) {
    QueryResult pushed = flatql.query("SELECT w.id FROM " + rest);

    assertThat(pushed.rows()).isEqualTo(unpushed.query("SELECT w.id FROM " + rest).rows());
    assertThat(Market.rowsFetched(pushed.explain())).isLessThan(Market.PRODUCTS / 3);
  }
}
