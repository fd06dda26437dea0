package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages with their totals and facets, and what they send. */
class SearchPageTest {
  private static final String[] FACETS = {"brand", "tags", "price // 50 * 50 AS band"};

  record Seller(int id, String name) {}

  record Offer(int id, Seller vendor) {}

  private final FlatQL flatql = FlatQL.connect(Market.cluster().client());
  private final FlatQL unpushed = FlatQL.builder(Market.cluster().client()).pushdown(false).build();

  @Test
  void aPageItsTotalAndItsFacetsTakeOneSearch() {
    Page page = lamps(flatql).orderBy("_score DESC", "id").page(3, 10, FACETS);
    JsonNode byHand =
        Market.search(
            """
        {'from': 20, 'sort': ['_score', 'id'], 'query': {'match': {'title': 'lamp'}}, 'aggs': {'tags': {'terms': {'field': 'tags'}}}}""");

    assertThat(page.rows())
        .map(row -> row.getInt("id"))
        .isEqualTo(
            byHand
                .at("/hits/hits")
                .valueStream()
                .map(hit -> hit.at("/_source/id").asInt())
                .toList());
    assertThat(page.total()).isEqualTo(byHand.at("/hits/total/value").asLong());
    assertThat(page.facets().get("tags").rows())
        .map(Row::values)
        .isEqualTo(
            byHand
                .at("/aggregations/tags/buckets")
                .valueStream()
                .map(
                    bucket -> List.of(bucket.get("key").asText(), bucket.get("doc_count").asLong()))
                .toList());
    assertSame(page, lamps(unpushed).orderBy("_score DESC", "id").page(3, 10, FACETS));
    assertThat(Market.reads(page.explain()))
        .singleElement()
        .satisfies(request -> assertThat(request.body()).doesNotContain("\"pit\""));
  }

  @Test
  void lookupsAddOneSearchEach() {
    Page page = endpoint(flatql).page(2, 10, FACETS);

    assertSame(page, endpoint(unpushed).page(2, 10, FACETS));
    assertThat(Market.reads(endpoint(flatql).page(2, 10, FACETS).explain())).hasSize(3);
    assertThat(Market.rowsFetched(page.explain())).isLessThan(60);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, count(*) OVER () FROM wares WHERE MATCH(title, 'lamp') ORDER BY price, id LIMIT 5",
        "SELECT brand, count(*) FROM wares WHERE price > 9 GROUP BY 1 UNION ALL SELECT NULL, max(id) FROM wares WHERE price > 9 ORDER BY ALL"
      })
  void readsOfOneQueryShareASearchInSqlToo(String sql) {
    QueryResult result = flatql.query(sql);

    assertThat(result.rows()).isEqualTo(unpushed.query(sql).rows());
    assertThat(Market.reads(result.explain())).hasSize(1);
    try (RowStream stream = flatql.stream(sql)) {
      assertThat(stream.rows().toList()).isEqualTo(result.rows());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT w.id, brand FROM wares w JOIN vendors v ON v.id = seller WHERE open ORDER BY price, w.id",
        "SELECT brand, seller, count(*) AS id FROM wares GROUP BY ALL ORDER BY ALL",
        "SELECT id, brand, brand AS id FROM wares WHERE md5(title) < '8' ORDER BY 1 DESC",
        "SELECT id, brand FROM wares WHERE knn(vec, [0, 1], 30) ORDER BY _score DESC",
        "SELECT id, brand FROM wares WHERE geo_distance(place, 49, 12) <= geo_distance(49, 13, 49, 12) ORDER BY geo_distance(place, 49, 12), id",
        "SELECT id, brand FROM wares ORDER BY id LIMIT 25"
      })
  void anyRelationHasPages(String sql) {
    List<Row> all = flatql.query(sql).rows();
    Page page = flatql.sql(sql).page(2, 20, "brand");

    assertThat(page.rows()).isEqualTo(all.subList(20, Math.min(40, all.size())));
    assertThat(page.total()).isEqualTo(all.size());
    assertSame(page, unpushed.sql(sql).page(2, 20, "brand"));
  }

  @Test
  void tiedRowsAreOnExactlyOnePage() {
    List<Integer> ids = new ArrayList<>();
    for (int number = 1; number <= 6; number++) {
      Page page = withSeller(lamps(flatql)).orderBy("w._score DESC").page(number, 100);
      page.rows().forEach(row -> ids.add(row.getInt("id")));
      assertThat(page.total()).isEqualTo(500);
    }

    assertThat(ids).hasSize(500).doesNotHaveDuplicates();
  }

  @Test
  void aReadAfterTheCombinedSearchStartsAgainAtAPointInTime() {
    // A point on the border of the circle is fetched after the count has shown that there is one.
    Relation near =
        FlatQL.connect(Market.cluster().newClient())
            .sql("SELECT id FROM wares WHERE geo_distance(place, 49, 12) <= 0 ORDER BY price");
    Page page = near.page(1, 5);

    assertThat(page.total()).isEqualTo(near.fetch().rows().size());
    assertThat(Market.reads(page.explain()))
        .filteredOn(request -> request.purpose() == SentRequest.Purpose.READ)
        .satisfies(reads -> assertThat(reads.get(0).body()).doesNotContain("\"pit\""))
        .filteredOn(
            request ->
                request.attempt()
                    == Market.reads(page.explain()).stream()
                        .mapToInt(SentRequest::attempt)
                        .max()
                        .orElseThrow())
        .isNotEmpty()
        .allMatch(request -> request.body().contains("\"pit\""));
  }

  @Test
  void aSelectedPointIsReadTwiceOnlyOnce() {
    Relation points = flatql.sql("SELECT place FROM wares WHERE id = 1");

    assertThat(points.fetch().rows()).isEqualTo(points.fetch().rows());
    assertThat(Market.reads(points.fetch().explain())).hasSize(1);
  }

  @Test
  void aPageIsWrittenAsJson() throws IOException {
    Page page =
        flatql.sql("SELECT id, brand FROM wares WHERE id < 2 ORDER BY id").page(1, 1, "brand");

    assertThat(new ObjectMapper().writeValueAsString(page).replace('"', '\''))
        .isEqualTo(
            "{'rows':[{'id':0,'brand':null}],'total':2,'facets':{'brand':[{'brand':'brand1','count':1},{'brand':null,'count':1}]}}");
    assertThatThrownBy(() -> flatql.from("wares").page(0, 10)).hasMessageContaining("from 1");
  }

  @Test
  void nestGivesTheMatchOrNull() {
    Relation two = flatql.from("wares").as("w").where("id IN (4, 47)").orderBy("id");
    Join bySeller = Join.on("vendors.id = w.seller").nest("vendor");

    assertThat(withSeller(two).fetch().rows(Offer.class))
        .containsExactly(new Offer(4, new Seller(4, "Seller 4")), new Offer(47, null));
    assertThat(
            two.join(flatql.from("vendors"), bySeller.type(JoinType.INNER))
                .fetch()
                .rows(Offer.class))
        .containsExactly(new Offer(4, new Seller(4, "Seller 4")));
    assertThat(
            two.join(
                    flatql.from("vendors"),
                    Join.on("vendors.id <= w.seller").type(JoinType.ASOF).nest("vendor"))
                .fetch()
                .rows(Offer.class))
        .map(offer -> offer.vendor().id())
        .containsExactly(4, 44);
    assertThatThrownBy(
            () ->
                two.join(flatql.from("vendors"), Join.on("vendors.id < w.seller").nest("vendor"))
                    .fetch())
        .hasMessageContaining("Join.nest");
    assertThatThrownBy(() -> bySeller.type(JoinType.RIGHT)).hasMessageContaining("RIGHT");
  }

  @Test
  void aNestedJoinSurvivesASplit() {
    Relation offers = withSeller(flatql.from("wares").as("w").where("id IN (4, 47)"));
    List<Offer> rows = new ArrayList<>();
    try (Splits splits = offers.splits(SplitBy.parts(2))) {
      splits.list().forEach(split -> rows.addAll(flatql.from(split).fetch().rows(Offer.class)));
    }

    assertThat(rows).containsExactlyInAnyOrderElementsOf(offers.fetch().rows(Offer.class));
  }

  private static Relation lamps(FlatQL flatql) {
    return flatql
        .from("wares")
        .as("w")
        .where("MATCH(title, ?)", "lamp")
        .select(
            "id", "_score", "title", "brand", "tags", "price", "seller", "place.lat", "place.lon");
  }

  private Relation withSeller(Relation wares) {
    return wares.join(flatql.from("vendors"), Join.on("vendors.id = w.seller").nest("vendor"));
  }

  private Relation endpoint(FlatQL instance) {
    return withSeller(
            instance
                .from("wares")
                .as("w")
                .where("MATCH(title, 'lamp') AND geo_distance(place, 49.3, 12.4) < 120000"))
        .join(
            flatql.sql("SELECT product, avg(stars) AS stars FROM opinions GROUP BY product"),
            Join.on("product = w.id"))
        .select(
            "w.id",
            "highlight(title)",
            "geo_distance(place, 49.3, 12.4)",
            "brand",
            "tags",
            "price",
            "vendor",
            "stars")
        .orderBy("w._score DESC", "w.id");
  }

  private static void assertSame(Page page, Page expected) {
    assertThat(page.rows()).isNotEmpty().isEqualTo(expected.rows());
    assertThat(page.total()).isEqualTo(expected.total());
    assertThat(page.facets().keySet()).isEqualTo(expected.facets().keySet());
    page.facets()
        .forEach(
            (name, facet) ->
                assertThat(facet.rows()).isEqualTo(expected.facets().get(name).rows()));
  }
}
