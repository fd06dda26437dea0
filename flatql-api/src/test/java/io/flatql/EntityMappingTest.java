package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Rows as the application's existing classes, as maps and as JSON. */
class EntityMappingTest {
  private static final MockElasticsearch CLUSTER = new MockElasticsearch();
  private static final FlatQL FLATQL = FlatQL.connect(CLUSTER.client());

  record Item(String sku, @Nullable Integer discount) {}

  record Point(double lat, double lon) {}

  record CartId(long value) {}

  record Cart(
      long id,
      @JsonProperty("buyer_name") String buyer,
      String source,
      double total,
      List<Item> items,
      Point place,
      Map<String, String> labels,
      List<Float> taste) {}

  static final class Buyer {
    @JsonProperty("buyer_name")
    private String name = "";

    private long id;

    public long getId() {
      return id;
    }
  }

  static final class Basket {
    public long id;
    public @Nullable List<Item> items;
  }

  static final class Price {
    final double amount;

    @JsonCreator
    Price(@JsonProperty("amount") double amount) {
      this.amount = amount;
    }
  }

  @BeforeAll
  static void load() {
    CLUSTER.createIndex(
        "carts",
        """
        {"mappings": {"properties": {"total": {"type": "float"}, "place": {"type": "geo_point"},
          "labels": {"type": "flattened"}, "taste": {"type": "dense_vector", "dims": 2}}}}""");
    CLUSTER.load(
        "carts",
        """
        {"id": 1, "buyer_name": "Ada", "source": "web", "total": 250000.37,
         "items": [{"sku": "A"}, {"sku": "B", "discount": 30}], "place": {"lat": 48.1, "lon": 11.5},
         "labels": {"tier": "gold"}, "taste": [0.5, 1.25]}""");
  }

  @Test
  void theClientsMapperReadsTheSource() {
    assertThat(FLATQL.query("SELECT _source FROM carts").rows(Cart.class))
        .containsExactly(cart(250000.37));

    record Hit(String id, Cart cart) {}
    assertThat(FLATQL.query("SELECT _id, _source AS cart FROM carts").one().as(Hit.class).cart())
        .isEqualTo(cart(250000.37));
  }

  @Test
  void columnsFillObjectsPointsMapsAndVectors() {
    String sql = "SELECT id, buyer_name, source, total, items, place, labels, taste FROM carts";
    assertThat(FLATQL.query(sql).rows(Cart.class)).containsExactly(cart(250000.38));
    assertThat(FLATQL.query("SELECT unnest(items) FROM carts").rows(Item.class))
        .isEqualTo(cart(0).items());
  }

  @Test
  void theRowOfAnUnmatchedSideIsNull() {
    record Offer(long id, @Nullable Point shop) {}
    String sql =
        "SELECT id, shop FROM range(2) AS t(id) LEFT JOIN (VALUES (1, 2)) AS shop(lat, lon) ON lat = id ORDER BY id";

    assertThat(FLATQL.query(sql).rows(Offer.class))
        .containsExactly(new Offer(0, null), new Offer(1, new Point(1, 2)));
  }

  @Test
  void anElementWithoutValuesIsStillAnObject() {
    record Order(List<Item> items) {}

    assertThat(
            FLATQL
                .query("SELECT 1, [{sku: NULL::TEXT, discount: NULL::INT}] AS items")
                .one()
                .as(Order.class)
                .items())
        .containsExactly(new Item(null, null));
  }

  @Test
  void theLeavesOfAStarDoNotLeaveAListOfObjectsNull() {
    assertThatThrownBy(() -> FLATQL.query("FROM carts").rows(Basket.class))
        .hasMessageContaining("SELECT *, items");
    assertThat(FLATQL.query("SELECT *, items FROM carts").one().as(Basket.class).items)
        .isEqualTo(cart(0).items());
  }

  @Test
  void aPointHasOneFormByItsCoordinates() {
    assertThat(FLATQL.query("SELECT {lat: place.lat, lon: place.lon} FROM carts").rows(Point.class))
        .containsExactly(cart(0).place());
  }

  @Test
  void arraysDatesAndValueClassesAreFilled() {
    Row row =
        FLATQL
            .query("SELECT id, taste, source, items.sku AS skus, to_timestamp(1) AS ts FROM carts")
            .one();

    assertThat(row.get("id", CartId.class)).isEqualTo(new CartId(1));
    assertThat(row.get("taste", float[].class)).containsExactly(0.5f, 1.25f);
    assertThat(row.get("source", String[].class)).containsExactly("web");
    assertThat(row.get("skus", String[].class)).containsExactly("A", "B");
    assertThat(row.get("ts", Date.class)).hasTime(1000);
    assertThatThrownBy(() -> row.get("source", Point.class))
        .isInstanceOf(FlatQLException.class)
        .hasMessageContainingAll("source", "Point");
  }

  @Test
  void privateFieldsAndCreatorsAreFilled() {
    Buyer buyer = FLATQL.query("FROM carts").rows(Buyer.class).get(0);

    assertThat(List.of(buyer.name, buyer.getId())).containsExactly("Ada", 1L);
    assertThat(FLATQL.query("SELECT 1.5 AS amount").rows(Price.class).get(0).amount).isEqualTo(1.5);
  }

  @Test
  void aRowIsAMap() {
    QueryResult result = FLATQL.query("SELECT 2 AS b, NULL AS a");

    assertThat(result.one().toMap()).hasToString("{b=2, a=null}");
    assertThat(result.rows(Map.class)).containsExactly(result.one().toMap());
    assertThat(result.rows(JsonNode.class).get(0)).hasToString("{\"b\":2,\"a\":null}");
    assertThatThrownBy(() -> FLATQL.query("SELECT 1 AS a, 2 AS a").one().toMap())
        .hasMessageContaining("AS");
  }

  @Test
  void jacksonWritesAResultWithoutAnyModule() throws JsonProcessingException {
    QueryResult result =
        FLATQL.query(
            """
            SELECT TIMESTAMP '2026-10-01 12:00:00' AS ts, '{"a":[1.50]}'::JSON AS doc,
              [{'day': DATE '2026-10-01'}] AS days, 4.7::FLOAT AS rating, INTERVAL 1 DAY AS wait""");
    String expected =
        """
        [{"ts":"2026-10-01T12:00:00Z","doc":{"a":[1.50]},"days":[{"day":"2026-10-01"}],\
        "rating":4.7,"wait":"1 day"}]""";

    assertThat(new ObjectMapper().writeValueAsString(result)).isEqualTo(expected);
  }

  private static Cart cart(double total) {
    return new Cart(
        1,
        "Ada",
        "web",
        total,
        List.of(new Item("A", null), new Item("B", 30)),
        new Point(48.1, 11.5),
        Map.of("tier", "gold"),
        List.of(0.5f, 1.25f));
  }
}
