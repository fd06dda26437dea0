package io.flatql;

import static io.flatql.Offices.failure;
import static io.flatql.Offices.lines;
import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import io.flatql.testkit.TestCluster;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fluent API on a real node, where sorts, aggregates and any query can be pushed. */
class FluentPushdownTest {
  private static final int PARENTS = 3_000;
  private static final Query NEARLY_LUCY =
      Query.of(query -> query.fuzzy(fuzzy -> fuzzy.field("name").value("Lucie").fuzziness("2")));

  private static FlatQL flatql;

  @BeforeAll
  static void load() {
    TestCluster cluster = TestCluster.shared();
    Offices.loadInto(cluster);
    cluster.createIndex("fluent_parents", "{}");
    cluster.load(
        "fluent_parents", IntStream.range(0, PARENTS).mapToObj(i -> Map.of("id", i)).toList());
    cluster.createIndex("fluent_children", "{}");
    cluster.load(
        "fluent_children",
        IntStream.range(0, 2 * PARENTS).mapToObj(i -> Map.of("id", i, "parent", i / 2)).toList());
    flatql = FlatQL.connect(cluster.client());
  }

  @Test
  void clientsQueryIsOneSideOfAJoin() {
    Relation found = flatql.from("employees").as("e").where(NEARLY_LUCY);
    Relation joined =
        flatql.from("offices").as("o").orderBy("rank").join(found, Join.on("o.id = e.company"));
    assertThat(lines(joined.select("o.id", "e.name", "e._score > 0")))
        .containsExactly("UK-Lucy-true", "FR-null-null", "GE-null-null");
    assertThat(joined.fetch().explain().fetch("e").requests())
        .anyMatch(request -> request.body().contains("\"fuzzy\""));
  }

  @Test
  void clientsQueryAppliesWhereItIsWritten() {
    Relation oldestFirst = flatql.from("employees").orderBy("age DESC").select("name");
    assertThat(lines(oldestFirst.where(NEARLY_LUCY))).containsExactly("Lucy");
    assertThat(lines(oldestFirst.limit(3).where(NEARLY_LUCY))).isEmpty();
    failure(
        FlatQLException.Code.INVALID_STATEMENT,
        () -> oldestFirst.join(flatql.from("offices"), Join.on("true")).where(NEARLY_LUCY).fetch());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void firstRowsOfAnOrderedJoinFetchLittleOfEitherSide(boolean aggregates) {
    Join pairs = Join.on("c.parent = p.id");
    QueryResult result =
        parents()
            .join(children(), aggregates ? pairs.aggregate("kids") : pairs)
            .select("p.id", aggregates ? "kids[1].id" : "c.id")
            .limit(2)
            .fetch();
    assertThat(result.rows())
        .extracting(row -> row.get(1))
        .containsExactly(5999L, aggregates ? 5997L : 5998L);
    assertThat(result.explain().fetches())
        .allSatisfy(fetch -> assertThat(fetch.rows()).isLessThan(100));
  }

  @Test
  void filterAfterAnOrderedJoinReachesBothSides() {
    QueryResult result =
        parents()
            .join(children(), Join.on("c.parent = p.id").type(JoinType.INNER))
            .where("c.id = ?", 7)
            .fetch();
    assertThat(result.one().values()).containsExactly(3L, 7L, 3L);
    assertThat(result.explain().fetches())
        .allSatisfy(fetch -> assertThat(fetch.rows()).isEqualTo(1));
  }

  @Test
  void aggregateOfAnOrderedRelationIsPushedAndSortsNothing() {
    QueryResult result = children().select("max(id)").fetch();
    assertThat(result.one().getLong(0)).isEqualTo(5999);
    assertThat(result.explain().fetch("c").rows()).isLessThan(10);
  }

  private static Relation parents() {
    return flatql.from("fluent_parents").as("p").orderBy("p.id DESC");
  }

  private static Relation children() {
    return flatql.from("fluent_children").as("c").orderBy("c.id DESC");
  }
}
