package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** knn against the same search by hand, and against an exact sort, which a flat index equals. */
class NearestNeighboursTest {
  private static final String KNN = "knn(vec, [0.5, 0.25], 7)";
  private static final String DISTANCE =
      "pow((vec::FLOAT[])[1] - 0.5, 2) + pow((vec::FLOAT[])[2] - 0.25, 2)";

  private final FlatQL flatql = FlatQL.connect(Market.cluster().client());
  private final FlatQL unpushed = FlatQL.builder(Market.cluster().client()).pushdown(false).build();

  @Test
  void findsWhatTheRequestFindsInOneSearch() {
    QueryResult found =
        flatql.query(
            "SELECT id FROM wares WHERE knn(vec, ?, ?, 'num_candidates=50') AND price < 50 ORDER BY _score DESC",
            new float[] {0.5f, 0.25f},
            7);

    assertThat(found.rows(Integer.class))
        .isEqualTo(
            Market.idsByHand(
                """
        {'knn': {'field': 'vec', 'query_vector': [0.5, 0.25], 'k': 7, 'num_candidates': 50, 'filter': {'range': {'price': {'lt': 50}}}}}"""));
    assertThat(Market.reads(found.explain())).hasSize(1);
    assertThat(found.explain().toString()).contains("knn is an estimate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "true",
        "MATCH(title, 'lamp') AND (brand = 'brand1' OR price > 150)",
        "geo_distance(place, 49.3, 12.4) < 50000",
        "upper(brand) = 'BRAND1' AND MATCH(offers.label, 'red')",
        "round(geo_distance(place, 49.3, 12.4) / 1000) < 50",
        "seller IN (SELECT id FROM vendors WHERE open)",
        "seller NOT IN (SELECT id FROM vendors WHERE open)",
        "price < 20 OR seller IN (SELECT id FROM vendors WHERE name = 'Seller 4')",
        "NOT EXISTS (FROM opinions WHERE product = wares.id) AND price > (SELECT max(id) FROM vendors)",
        "seller IN (SELECT id FROM vendors WHERE id < 0)"
      })
  void theTablesOtherConditionsAreInside(String condition) {
    List<Row> exact =
        flatql
            .query(
                "SELECT id FROM wares WHERE %s ORDER BY %s LIMIT 7".formatted(condition, DISTANCE))
            .rows();
    String sql =
        "SELECT id FROM wares WHERE (%s) AND %s ORDER BY _score DESC".formatted(condition, KNN);

    assertThat(flatql.query(sql).rows()).isEqualTo(exact);
    assertThat(unpushed.query(sql).rows()).isEqualTo(exact);
    assertThat(flatql.sql(sql).explain().toString()).contains("knn");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "wares w JOIN vendors v ON v.id = w.seller WHERE %s AND v.open",
        "vendors v LEFT JOIN wares w ON v.id = w.seller WHERE v.open AND %s",
        "(FROM wares WHERE %s) w WHERE seller IN (SELECT id FROM vendors WHERE open)",
        "(SELECT id, seller, vec FROM wares) w, vendors v WHERE v.id = w.seller AND v.open AND %s"
      })
  void joinsAndOuterQueriesComeAfter(String from) {
    List<Row> exact =
        flatql
            .query(
                "SELECT id FROM (FROM wares ORDER BY %s LIMIT 7) WHERE seller %% 3 = 0 AND seller < 45 ORDER BY id"
                    .formatted(DISTANCE))
            .rows();
    String sql = "SELECT w.id FROM " + from.formatted(KNN) + " ORDER BY w.id";

    assertThat(exact).hasSizeBetween(1, 6);
    assertThat(flatql.query(sql).rows()).isEqualTo(exact);
    assertThat(unpushed.query(sql).rows()).isEqualTo(exact);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM %s WHERE md5(brand) < '8' ORDER BY id",
        "SELECT count(DISTINCT brand), median(price), max(price), arg_max(id, id) FROM %s",
        "SELECT id FROM %s QUALIFY row_number() OVER (PARTITION BY brand ORDER BY price, id) = 1 ORDER BY id",
        "SELECT id, count(*) OVER () FROM %s ORDER BY price, id LIMIT 3",
        "SELECT tag, count(*) FROM %s, UNNEST(tags) AS t(tag) GROUP BY tag ORDER BY 2 DESC, 1 LIMIT 2"
      })
  void noWayToFetchLessReachesPastTheNeighbours(String sql) {
    QueryResult found = flatql.query(sql.formatted("(FROM wares WHERE " + KNN + ")"));

    assertThat(found.rows())
        .isNotEmpty()
        .isEqualTo(
            flatql.query(sql.formatted("(FROM wares ORDER BY " + DISTANCE + " LIMIT 7)")).rows());
  }

  @Test
  void callsOfWhereInARowAreOneClause() {
    Relation nearest =
        flatql
            .from("wares")
            .where("seller IN (SELECT id FROM vendors WHERE id > ?)", 20)
            .where(KNN)
            .where("price < ?", 9);

    assertThat(nearest.select("id").fetch().rows())
        .hasSize(7)
        .isEqualTo(
            flatql
                .query(
                    "SELECT id FROM wares WHERE seller BETWEEN 21 AND 44 AND price < 9 AND " + KNN)
                .rows());
  }

  @Test
  void aSearchOfTheOptionalSideOfAJoinIsInside() {
    String sql =
        "SELECT count(*) FROM range(50) AS v(id) LEFT JOIN wares ON seller = v.id WHERE MATCH(title, 'lamp') AND ";

    assertThat(flatql.query(sql + KNN).one().getInt(0)).isEqualTo(7);
  }

  @Test
  void aNullVectorSwitchesAnOptionalSearchOff() {
    String sql = "SELECT count(*) FROM wares WHERE $1 IS NULL OR knn(vec, $1, 7)";

    assertThat(flatql.query(sql, (Object) null).one().getInt(0)).isEqualTo(Market.PRODUCTS);
    assertThat(flatql.query(sql, (Object) List.of(0.1, 0.2)).one().getInt(0)).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      FROM wares WHERE %s AND md5(title) < 'a'                           | exactly
      FROM wares WHERE %s OR price = 1                                   | by AND
      SELECT %s FROM wares                                               | only in WHERE
      FROM (FROM wares LIMIT 50) WHERE %s                                | Move it
      WITH w AS (FROM wares) FROM w WHERE %s UNION ALL FROM w            | a CTE for each
      FROM wares WHERE %s AND EXISTS (FROM UNNEST(offers) u(o) WHERE MATCH(o.label, 'red')) | in a subquery
      FROM wares WHERE knn(vec, [1, 2, 3], 3)                            | have 2 numbers
      FROM wares WHERE knn(title, [1, 2], 3)                             | dense_vector
      FROM wares WHERE knn(vec, [1, NULL], 3)                            | finite
      FROM wares WHERE knn(vec, [1, 2], 10001)                           | 10000
      """)
  void whatCannotBeDoneIsRefused(String statement, String words) {
    assertThatThrownBy(() -> flatql.query(statement.formatted(KNN)))
        .isInstanceOf(FlatQLException.class)
        .hasMessageContaining(words);
  }
}
