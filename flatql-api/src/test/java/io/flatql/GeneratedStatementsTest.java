package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.generated.GeneratedStatement;
import io.flatql.generated.StatementGenerator;
import io.flatql.generated.World;
import io.flatql.testkit.TestCluster;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * Generated statements over generated indices give one answer with pushdown on, with it off, and in
 * DuckDB. Each can be explained, and with pushdown fetches at most twice the rows, plus a page,
 * that it does without. {@code -Dflatql.statements} sets their number and {@code -Dflatql.seed} the
 * first world.
 */
class GeneratedStatementsTest {
  private final int statements = Integer.getInteger("flatql.statements", 450);
  private final long firstSeed = Long.getLong("flatql.seed", 1);
  private static final int STATEMENTS_PER_WORLD = 225;
  private static final int STATEMENTS_PER_LARGE_ONE = 40;
  private static final int MOST_FAULTS = 12;

  /** What the explains must show. {@link GeneratedDashboardsTest} lists those for aggregates. */
  private static final List<String> REWRITES =
      List.of(
          "join keys found in",
          "aggregated before the join",
          "would cost more than it saves",
          "the keys were sent in batches",
          "fetch independent tables at once",
          "intersect the keys of both sides",
          "join only the first rows of",
          "find the first rows before fetching their other columns",
          "pushed: limit ",
          "pushed: top ",
          "pushed: distinct ",
          "pushed: count(",
          "\"date_histogram\"",
          "run a subquery first",
          "find how far the first rows reach by",
          "by ES|QL: ",
          "\"docvalue_fields\"",
          "\"composite\"",
          "the rows cost less to fetch",
          "| EVAL ",
          "| KEEP `_source`",
          "computed once");

  private final TestCluster cluster = TestCluster.shared();
  private final List<String> faults = new ArrayList<>();
  private final Set<String> rewritesSeen = new HashSet<>();

  @Test
  void pushdownOnPushdownOffAndDuckDbAgree() throws SQLException {
    try (DuckDb duckDb = new DuckDb()) {
      duckDb.disableFaultyOptimizers();
      for (int done = 0;
          done < statements && faults.size() < MOST_FAULTS;
          done += STATEMENTS_PER_WORLD) {
        checkWorld(firstSeed + done / STATEMENTS_PER_WORLD, duckDb);
      }
    }
    assertThat(faults).isEmpty();
    assertThat(rewritesSeen).containsAll(REWRITES);
  }

  @Test
  void theyAgreeOnATableOfSeveralPagesAndBatches() throws SQLException {
    try (DuckDb duckDb = new DuckDb()) {
      duckDb.disableFaultyOptimizers();
      World world = World.large(firstSeed, cluster, duckDb);
      Pushing pushing = new Pushing(builder(firstSeed).build(), ExecutionOptions.DEFAULT_PAGE_ROWS);
      FlatQL plain = builder(firstSeed).pushdown(false).build();
      StatementGenerator generator = new StatementGenerator(firstSeed);
      for (int i = 0; i < statements / STATEMENTS_PER_LARGE_ONE; i++) {
        Judged judged = nextJudged(generator::nextOverFirstTableOnce, duckDb);
        String place = "large seed " + firstSeed + ", statement " + i;
        compare(pushing, plain, judged, place, world);
      }
    }
    assertThat(faults).isEmpty();
  }

  private void checkWorld(long seed, DuckDb duckDb) {
    World world = new World(seed, cluster, duckDb);
    // With tiny batches, tiny tables get the plans that large ones would.
    List<Pushing> pushing =
        List.of(
            new Pushing(builder(seed).build(), ExecutionOptions.DEFAULT_PAGE_ROWS),
            new Pushing(builder(seed).batchRows(1).pageRows(2).build(), 2),
            new Pushing(builder(seed).batchRows(3).pageRows(6).build(), 6));
    FlatQL plain = builder(seed).pushdown(false).build();
    StatementGenerator generator = new StatementGenerator(seed);
    for (int i = 0; i < STATEMENTS_PER_WORLD && faults.size() < MOST_FAULTS; i++) {
      Judged judged = nextJudged(generator::next, duckDb);
      String place = "seed " + seed + ", statement " + i;
      compare(pushing.get(i % pushing.size()), plain, judged, place, world);
    }
  }

  private void compare(Pushing pushing, FlatQL plain, Judged judged, String place, World world) {
    Optional<Explain> on = check(pushing.flatql(), judged, place + ", pushdown on", world);
    Optional<Explain> off = check(plain, judged, place + ", pushdown off", world);
    if (on.isPresent()
        && off.isPresent()
        && fetched(on.get()) > 2 * fetched(off.get()) + pushing.pageRows()) {
      fault(
          place,
          judged.statement(),
          "fetched %d rows with pushdown and %d without%n%s%n%s"
              .formatted(fetched(on.get()), fetched(off.get()), on.get(), off.get()));
    }
  }

  private static long fetched(Explain explain) {
    return explain.fetches().stream().mapToLong(Explain.Fetch::rows).sum();
  }

  private record Pushing(FlatQL flatql, int pageRows) {}

  private record Judged(GeneratedStatement statement, List<String> answer) {}

  /** DuckDB fails on a few valid statements with an internal error. Others take their place. */
  private static Judged nextJudged(Supplier<GeneratedStatement> generator, DuckDb duckDb) {
    for (int attempt = 1; ; attempt++) {
      GeneratedStatement statement = generator.get();
      try {
        return new Judged(
            statement, Answers.of(duckDb.rows(statement.duckDb()), statement.ordered()));
      } catch (IllegalStateException failure) {
        if (attempt == 3
            || !failure
                .getCause()
                .getMessage()
                .matches("(?s).*((INTERNAL|Not implemented) Error|unordered_map::at).*")) {
          throw failure;
        }
      }
    }
  }

  /** Explains the statement, runs it and checks its answer. Empty if either failed. */
  private Optional<Explain> check(FlatQL flatql, Judged judged, String place, World world) {
    GeneratedStatement statement = judged.statement();
    List<String> expected = judged.answer();
    try {
      if (flatql.query("EXPLAIN " + statement.flatql()).rows().isEmpty()) {
        fault(place, statement, "EXPLAIN gave no plan");
      }
      QueryResult result = flatql.query(statement.flatql());
      String explain = result.explain().toVerboseString();
      REWRITES.stream().filter(explain::contains).forEach(rewritesSeen::add);
      List<String> actual = Answers.of(result, statement.ordered());
      if (!actual.equals(expected)) {
        fault(
            place,
            statement,
            "expected %s%nbut got  %s%n%s%s".formatted(expected, actual, explain, world));
      }
      return Optional.of(result.explain());
    } catch (FlatQLException failure) {
      fault(place, statement, failure.getMessage() + "\n" + world);
      return Optional.empty();
    }
  }

  private void fault(String place, GeneratedStatement statement, String detail) {
    faults.add(place + ": " + statement.flatql());
    System.out.printf("FAULT %s%n%s%n%s%n", place, statement.flatql(), detail);
  }

  /** In every other world the lists are not declared, and must be discovered. */
  private FlatQLBuilder builder(long seed) {
    FlatQLBuilder builder = FlatQL.builder(cluster.client());
    if (seed % 2 == 0) {
      World.TABLES.forEach(table -> builder.listColumns(table, World.LISTS.toArray(String[]::new)));
    }
    return builder;
  }
}
