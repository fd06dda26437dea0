package io.flatql.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.source.MemorySource;
import io.flatql.engine.source.MemoryTable;
import io.flatql.planner.bind.Binder;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.LookAhead;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.optimize.Optimizer;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.syntax.Views;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each rewrite rule, firing and declining, seen in the shape of the plan. */
class OptimizedPlanTest {
  private static final Functions FUNCTIONS = FunctionRegistry.standard();
  private static final MemorySource TABLES =
      new MemorySource(List.of(table("a", "k", "x"), table("b", "j", "y")));

  @Test
  void filtersReachBothSidesOfAJoinThroughItsEquality() {
    assertThat(plan("SELECT x FROM a, b WHERE k = j AND k = 1 + 1"))
        .isEqualTo(
            "Join INNER on k = j > Filter k = 2 > Scan a [k, x] > Filter j = 2 > Scan b [j]");
  }

  @Test
  void aFilterThatDropsUnmatchedRowsMakesAnOuterJoinInner() {
    assertThat(plan("SELECT x FROM a LEFT JOIN b ON k = j WHERE y > 0")).startsWith("Join INNER");
    assertThat(plan("SELECT x FROM a LEFT JOIN b ON k = j WHERE y IS NULL"))
        .startsWith("Filter y IS NULL > Join LEFT");
  }

  @Test
  void aLeftJoinThatKeepsOnlyUnmatchedRowsIsAnAntiJoinOnDistinctKeys() {
    assertThat(plan("SELECT x FROM a LEFT JOIN b ON k = j WHERE j IS NULL"))
        .isEqualTo("Join ANTI on k = j > Scan a [k, x] > Aggregate [] by [j] > Scan b [j]");
    assertThat(plan("SELECT x FROM a ANTI JOIN b ON k = j AND x < y")).doesNotContain("Aggregate");
  }

  @Test
  void aFilterPassesGroupsAndPartitionsButNotLimits() {
    assertThat(plan("SELECT * FROM (SELECT k, count(*) FROM a GROUP BY k) WHERE k = 1"))
        .endsWith("Filter k = 1 > Scan a [k]");
    assertThat(
            plan(
                "SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY x) FROM a) WHERE k = 1"))
        .startsWith("Window");
    assertThat(plan("SELECT * FROM (SELECT k, rank() OVER (ORDER BY x) FROM a) WHERE k = 1"))
        .startsWith("Filter");
    assertThat(plan("SELECT * FROM (SELECT k FROM a LIMIT 5) WHERE k = 1"))
        .startsWith("Filter k = 1 > Limit 5");
  }

  @Test
  void anAsofJoinKeepsFiltersOnItsRightSideAboveIt() {
    assertThat(plan("SELECT x FROM a ASOF JOIN b ON k = j AND x >= y WHERE y > 1 AND x > 2"))
        .startsWith("Filter y > 1 > AsofJoin")
        .contains("Filter x > 2 > Scan a");
  }

  @Test
  void aSubqueryCorrelatedByEqualityIsGroupedAndJoined() {
    assertThat(plan("SELECT (SELECT max(y) FROM b WHERE j = k) FROM a"))
        .contains("Join LEFT", "Aggregate [max(y)] by [j]")
        .doesNotContain("computed once");
    assertThat(plan("SELECT (SELECT max(y) FROM b WHERE j <> k) FROM a"))
        .contains("the outer query, computed once");
  }

  @Test
  void anAggregateOfAllEarlierRowsIsARunningTotal() {
    String sql = "SELECT (SELECT %s FROM b WHERE %s) FROM a";
    assertThat(plan(sql.formatted("max(y)", "j < k")))
        .isEqualTo(
            "AsofJoin LEFT nearest k > j > Scan a [k] > Window [max(max(y))] by [] order [j]"
                + " > Aggregate [max(y)] by [j] > Scan b [j, y]");
    assertThat(plan(sql.formatted("count(*)", "j = k AND y >= x")))
        .contains("by [j] order [y DESC]");
    assertThat(plan(sql.formatted("count(*)", "j < k HAVING sum(y) > 1"))).contains("AsofJoin");
    assertThat(plan(sql.formatted("count(*)", "j < k AND y < x"))).doesNotContain("AsofJoin");
    assertThat(plan(sql.formatted("sum(y + x)", "j < k"))).doesNotContain("AsofJoin");
    assertThat(plan(sql.formatted("list(y)", "j < k"))).doesNotContain("AsofJoin");
  }

  @Test
  void aBoundOnTheOrderPassesARunningTotalThatDoesNotSeeTheRowsCutOff() {
    String sql = "FROM (SELECT k, %s OVER (ORDER BY k) FROM a) WHERE %s";
    assertThat(plan(sql.formatted("sum(x)", "k < 5"))).startsWith("Window");
    assertThat(plan(sql.formatted("row_number()", "k < 5"))).startsWith("Window");
    assertThat(plan(sql.formatted("cume_dist()", "k < 5"))).startsWith("Filter");
    assertThat(plan(sql.formatted("sum(x)", "k > 5"))).startsWith("Filter");
    assertThat(plan(sql.formatted("lead(x)", "k < 5"))).startsWith("Filter");
  }

  @Test
  void anEqualityThatMatchesNullsIsAKey() {
    String sql = "SELECT x FROM a JOIN b ON k = j OR (k IS NULL AND %s IS NULL)";
    assertThat(plan(sql.formatted("j"))).startsWith("Join INNER on k IS NOT DISTINCT FROM j");
    assertThat(plan(sql.formatted("y"))).doesNotContain("DISTINCT");
  }

  @Test
  void theFirstRowsOfAKeyAreChosenBeforeABoundThatTheyPassFirst() {
    String sql = "FROM a, LATERAL (SELECT y FROM b WHERE j = k AND y < x %s LIMIT 2)";
    assertThat(plan(sql.formatted("ORDER BY y")))
        .contains("Window [row_number()] by [j] order [y]");
    assertThat(plan(sql.formatted("ORDER BY y % 3"))).contains("Window [row_number()] by [k, x]");
    assertThat(plan(sql.formatted(""))).contains("AsofJoin");
  }

  @Test
  void aSubqueryForTheNearestRowIsAnAsofJoin() {
    String sql = "SELECT (SELECT y FROM b WHERE j = k AND y < x ORDER BY y %s) FROM a";
    assertThat(plan(sql.formatted("DESC LIMIT 1"))).contains("AsofJoin").doesNotContain("Window");
    assertThat(plan(sql.formatted("LIMIT 1"))).doesNotContain("AsofJoin");
    assertThat(plan(sql.formatted("DESC LIMIT 2"))).contains("AsofJoin").doesNotContain("Window");
  }

  @Test
  void aSearchOfAListKeysAJoin() {
    String sql = "SELECT x FROM a JOIN (SELECT [j, y] AS l FROM b) ON %s";
    assertThat(plan(sql.formatted("list_contains(l, k)"))).startsWith("Join INNER on l = k");
    assertThat(plan(sql.formatted("k = ANY(l)"))).startsWith("Join INNER on k = l");
    assertThat(plan(sql.formatted("NOT list_contains(l, k)"))).contains("list_contains");
  }

  @Test
  void aCteUsedTwiceIsSharedAndNarrowedToWhatItsUsesKeep() {
    String cte = "WITH c AS (SELECT * FROM a) ";
    assertThat(plan(cte + "SELECT k FROM c")).isEqualTo("Scan a [k]");
    assertThat(plan(cte + "SELECT 1 FROM c p, c q WHERE p.k = 1 AND q.k = 2"))
        .endsWith("c, computed once > Filter (k = 1 OR k = 2) > Scan a [k]");
    assertThat(plan(cte + "SELECT 1 FROM c p, c q WHERE p.k = 1"))
        .endsWith("c, computed once > Scan a [k]");
  }

  @Test
  void aLimitSinksBelowProjections() {
    assertThat(plan("SELECT x + 1 FROM a ORDER BY k LIMIT 3"))
        .endsWith("Limit 3 > Sort [k] > Scan a [x, k]");
  }

  private static String plan(String sql) {
    BoundQuery bound =
        Binder.bind(
            SqlParser.statement(sql),
            TABLES,
            FUNCTIONS,
            Views.NONE,
            LookAhead.REFUSED,
            Parameters.NONE,
            Instant.EPOCH,
            () -> {});
    String printed =
        PlanPrinter.print(new Optimizer(FUNCTIONS, () -> {}).optimize(bound.relation()).plan());
    return printed.lines().map(String::strip).collect(Collectors.joining(" > "));
  }

  private static MemoryTable table(String name, String... columns) {
    return new MemoryTable(
        name,
        new StructType(
            Stream.of(columns)
                .map(column -> new StructType.Field(column, ScalarType.INTEGER))
                .toList()),
        List.of());
  }
}
