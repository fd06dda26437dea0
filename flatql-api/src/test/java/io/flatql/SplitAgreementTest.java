package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.FlatQLException.Code;
import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.generated.StatementGenerator;
import io.flatql.generated.World;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Cuts random statements over random indices, writes to those, and only then runs the splits, with
 * another client. {@code -Dflatql.test.worlds=50} makes a long run.
 */
class SplitAgreementTest {
  private static final int STATEMENTS = 50;
  private static final Set<Code> REFUSALS =
      Set.of(Code.NOT_SPLITTABLE, Code.UNKNOWN_COLUMN, Code.AMBIGUOUS_NAME);
  private static final List<SplitBy> WAYS =
      List.of(
          SplitBy.parts(3),
          SplitBy.interval("t0.ts", "1 day"),
          SplitBy.interval("t1.ts", "1 month"),
          SplitBy.interval("t2.ts", "12 hours"));

  private final TestCluster cluster = TestCluster.shared();

  private record Cut(String sql, Splits splits, List<String> expected) {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("flatql.test.worlds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theSplitsRowsAreTheStatements(long seed) throws Exception {
    World world;
    try (DuckDb duckDb = new DuckDb()) {
      world = new World(seed, cluster, duckDb);
    }
    List<Cut> cuts = cutStatements(seed);
    try (FlatQL worker = FlatQL.builder(cluster.newClient()).batchRows(8).pageRows(16).build()) {
      rewriteDocuments();
      for (Cut cut : cuts) {
        List<String> rows = new ArrayList<>();
        for (Split split : cut.splits()) {
          rows.addAll(Answers.of(worker.from(Split.decode(split.encode())).fetch(), false));
        }
        assertThat(rows.stream().sorted().toList())
            .as("%s%n%s%n%s", cut.sql(), cut.splits(), world)
            .isEqualTo(cut.expected());
      }
      assertThat(cuts.stream().filter(cut -> cut.splits().list().size() > 1))
          .hasSizeGreaterThan(STATEMENTS / 4);
    } finally {
      cuts.forEach(cut -> cut.splits().close());
    }
  }

  private List<Cut> cutStatements(long seed) {
    FlatQL flatql =
        FlatQL.builder(cluster.newClient())
            .listColumns("gen_*", World.LISTS.toArray(String[]::new))
            .build();
    StatementGenerator generator = new StatementGenerator(seed);
    List<Cut> cuts = new ArrayList<>();
    for (int i = 0; i < STATEMENTS; i++) {
      Relation statement = flatql.sql(generator.next().flatql());
      for (SplitBy way : WAYS) {
        cut(statement, way)
            .ifPresent(
                splits ->
                    cuts.add(
                        new Cut(
                            statement.toString(), splits, Answers.of(statement.fetch(), false))));
      }
    }
    return cuts;
  }

  private static Optional<Splits> cut(Relation statement, SplitBy way) {
    try {
      return Optional.of(statement.splits(way));
    } catch (FlatQLException refusal) {
      assertThat(refusal.code()).as("%s%n%s", statement, refusal).isIn(REFUSALS);
      return Optional.empty();
    }
  }

  /** Replaces a document of each index, and adds one. */
  private void rewriteDocuments() {
    for (String index : List.of("gen_a", "gen_b", "gen_c-1", "gen_c-2")) {
      String id = cluster.request("GET", "/" + index + "/_search?size=1").findPath("_id").asText();
      cluster.load(index, "{\"_id\": \"%s\", \"id\": 1}".formatted(id), "{\"id\": 2, \"j\": 1}");
    }
  }
}
