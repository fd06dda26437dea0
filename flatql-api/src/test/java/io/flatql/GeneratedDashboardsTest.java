package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.generated.Answers;
import io.flatql.generated.DashboardGenerator;
import io.flatql.generated.DuckDb;
import io.flatql.generated.EventTables;
import io.flatql.generated.GeneratedStatement;
import io.flatql.generated.GrowingFetch;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Generated dashboard statements give one answer with pushdown on, with it off, and in DuckDB. With
 * every document ten times over, they fetch no more rows, but for the cases in docs/pushdown.md.
 * {@code -Dflatql.dashboards} sets their number and {@code -Dflatql.seed} the first tables.
 */
class GeneratedDashboardsTest {
  private static final int STATEMENTS_PER_SEED = 100;
  private static final int MOST_FAULTS = 20;

  /** With small pages, small tables get the plans that large ones would. */
  private static final List<Integer> PAGE_ROWS = List.of(100, 400);

  /** What the explain says of each strategy. A run must see them all. */
  private static final List<String> STRATEGIES =
      List.of(
          "aggregated before the join",
          "by ES|QL: ",
          " groups by count(",
          "groups with ",
          "test the distinct values of",
          "find the best value of each partition",
          "find the extreme of each group",
          "find the range of each group's values",
          "run a subquery first",
          "grouping sets, computed once",
          "join only the first rows of",
          "\"objects\":{\"nested\"",
          "proleptic_month",
          "DATE_FORMAT(",
          "could not aggregate exactly were fetched",
          "\"date_histogram\"",
          "\"time_zone\"",
          "\"histogram\"",
          "\"filters\"",
          "\"runtime_mappings\"",
          "\"regexp\"");

  private final int statements = Integer.getInteger("flatql.dashboards", 200);
  private final long firstSeed = Long.getLong("flatql.seed", 3);
  private final TestCluster cluster = TestCluster.shared();
  private final Set<String> strategiesSeen = new HashSet<>();
  private final List<String> faults = new ArrayList<>();

  @Test
  void answersAgreeAndFetchesDoNotGrowWithTheIndex() throws SQLException {
    try (DuckDb duckDb = new DuckDb();
        WithoutEsql withoutEsql = new WithoutEsql(cluster)) {
      duckDb.disableFaultyOptimizers();
      for (int done = 0;
          done < statements && faults.size() < MOST_FAULTS;
          done += STATEMENTS_PER_SEED) {
        checkSeed(firstSeed + done / STATEMENTS_PER_SEED, duckDb, withoutEsql.newClient());
      }
    }
    assertThat(faults).isEmpty();
    assertThat(strategiesSeen).containsAll(STRATEGIES);
  }

  @Test
  void theDocsListExactlyTheCasesThatMayGrow() throws IOException {
    String page = Files.readString(Path.of("../docs/pushdown.md"));
    String section = page.split("## Fetches that grow with the index", 2)[1].split("\n## ", 2)[0];
    assertThat(
            section
                .lines()
                .filter(line -> line.startsWith("| "))
                .skip(1)
                .map(row -> row.substring(2, row.indexOf(" | "))))
        .containsExactlyElementsOf(
            Stream.of(GrowingFetch.values()).map(GrowingFetch::title).toList());
  }

  private void checkSeed(long seed, DuckDb duckDb, ElasticsearchClient withoutEsql) {
    boolean isAwkward = seed % 2 == 0;
    EventTables tables = new EventTables(seed, isAwkward, cluster, duckDb);
    int earlierFaults = faults.size();
    FlatQL plain = FlatQL.builder(cluster.client()).pushdown(false).build();
    DashboardGenerator generator = new DashboardGenerator(seed);
    for (int i = 0; i < STATEMENTS_PER_SEED; i++) {
      GeneratedStatement once = generator.next();
      // Most statements have some part that is in the list, so every third is drawn until it has
      // none.
      while (i % 3 == 0 && GrowingFetch.covers(once)) {
        once = generator.next();
      }
      String place = "seed " + seed + ", statement " + i;
      int pageRows = PAGE_ROWS.get(i % PAGE_ROWS.size());
      List<String> answer = Answers.of(duckDb.rows(once.duckDb()), once.ordered());
      check(plain, once, answer, place + ", pushdown off");
      Optional<Explain> small = check(pushing(pageRows / 5), once, answer, place);
      if (small.filter(explain -> explain.toString().contains("by ES|QL: ")).isPresent()) {
        FlatQL searching = FlatQL.builder(withoutEsql).pageRows(pageRows / 5).build();
        check(searching, once, answer, place + ", without ES|QL");
      }
      boolean mayGrow = GrowingFetch.covers(once);
      if (small.isEmpty() || (mayGrow && i % 3 == 2)) {
        continue;
      }
      GeneratedStatement tenfold = EventTables.tenfold(once);
      List<String> tenfoldAnswer = Answers.of(duckDb.rows(tenfold.duckDb()), once.ordered());
      check(pushing(pageRows), tenfold, tenfoldAnswer, place + ", tenfold")
          .filter(large -> !mayGrow && tenfoldAnswer.size() <= answer.size())
          .ifPresent(large -> checkGrowth(small.get(), large, pageRows, tenfold, place));
    }
    if (faults.size() > earlierFaults) {
      System.out.println("The indices of seed " + seed + ":\n" + tables);
    }
  }

  /** A plan may rightly fetch a page or two more, to save requests. */
  private void checkGrowth(
      Explain small, Explain large, int pageRows, GeneratedStatement statement, String place) {
    if (fetched(large) > fetched(small) + 2L * pageRows && !GrowingFetch.explains(large)) {
      fault(
          place,
          statement,
          "fetched %d rows, and %d with a tenth of the documents%n%s"
              .formatted(fetched(large), fetched(small), large));
    }
  }

  private FlatQL pushing(int pageRows) {
    return FlatQL.builder(cluster.client()).pageRows(pageRows).build();
  }

  /** Empty if the statement fails or gives another answer. */
  private Optional<Explain> check(
      FlatQL flatql, GeneratedStatement statement, List<String> expected, String place) {
    try {
      QueryResult result = flatql.query(statement.flatql());
      List<String> actual = Answers.of(result, statement.ordered());
      if (actual.equals(expected)) {
        STRATEGIES.stream()
            .filter(result.explain().toVerboseString()::contains)
            .forEach(strategiesSeen::add);
        return Optional.of(result.explain());
      }
      fault(
          place,
          statement,
          "expected %s%nbut got  %s%n%s"
              .formatted(
                  without(expected, actual),
                  without(actual, expected),
                  result.explain().toVerboseString()));
    } catch (FlatQLException failure) {
      fault(place, statement, String.valueOf(failure.getMessage()));
    }
    return Optional.empty();
  }

  /** The rows that the other answer lacks, or all of them if only their order differs. */
  private static List<String> without(List<String> rows, List<String> others) {
    List<String> rest = new ArrayList<>(rows);
    others.forEach(rest::remove);
    return rest.isEmpty() && rows.size() == others.size() ? rows : rest;
  }

  private static long fetched(Explain explain) {
    return explain.fetches().stream().mapToLong(Explain.Fetch::rows).sum();
  }

  private void fault(String place, GeneratedStatement statement, String detail) {
    faults.add(place + ": " + statement.flatql());
    System.out.printf("FAULT %s%n%s%n%s%n", place, statement.flatql(), detail);
  }
}
