package io.flatql.planner.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.syntax.SqlExpression.InList;
import io.flatql.planner.syntax.SqlExpression.Or;
import io.flatql.planner.syntax.SqlQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserLimitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (                       | )
          f(a,                    | , b)
          (a AND                  | )
          [                       | ]
          (SELECT                 | )
          'CASE WHEN '            | ' THEN 1 END'
          'CASE WHEN a THEN '     | ' END'
          'list(a ORDER BY '      | )
          'sum(a) OVER (ORDER BY '| )
          """)
  void nestingParsesUpToItsLimit(String open, String close) {
    int depth = SqlParser.MAX_NESTING;
    String deepest = (open + " ").repeat(depth) + "innermost" + close.repeat(depth);

    assertThat(SqlPrinter.expression(SqlParser.expression(deepest))).contains("innermost");
    assertPastLimit("SELECT (" + deepest + ")");
    assertPastLimit("SELECT " + (open + " ").repeat(50_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {" + a", "::INT", "[1]", " IS NULL", " UNION SELECT a", " JOIN t ON a"})
  void chainParsesUpToItsLimit(String link) {
    String start = link.contains("JOIN") ? "FROM t" : "SELECT a";

    assertThat(SqlParser.query(start + link.repeat(400)).span().end())
        .isGreaterThan(400 * link.length());
    assertPastLimit(start + link.repeat(SqlParser.MAX_CHAIN + 1));
  }

  @Test
  void chainsAddUpAcrossBrackets() {
    assertPastLimit("SELECT " + "(".repeat(50) + "a" + (" + a".repeat(50) + ")").repeat(50));
    assertPastLimit("SELECT " + "NOT ".repeat(50_000) + "a");
    assertPastLimit("FROM t" + ", t".repeat(50_000));
  }

  @Test
  void flatListsMayBeLong() {
    InList in = (InList) SqlParser.expression("a IN (" + "-1, 'b', ".repeat(25_000) + ")");
    Or or = (Or) SqlParser.expression("a = 1 OR ".repeat(9_999) + "b");
    SqlQuery rows = SqlParser.query("FROM VALUES " + "(1, 'a'), ".repeat(9_999) + "(2, 'b')");

    assertThat(in.values()).hasSize(50_000);
    assertThat(or.operands()).hasSize(10_000);
    assertThat(SqlPrinter.print(rows)).endsWith("(1, 'a'), (2, 'b'))");
  }

  @Test
  void lengthAndGroupingSetsAreLimited() {
    assertPastLimit("SELECT 1" + " ".repeat(SqlParser.MAX_LENGTH));
    assertPastLimit("FROM t GROUP BY CUBE (" + "a, ".repeat(64) + ")");
    assertPastLimit("FROM t GROUP BY ROLLUP (" + "a, ".repeat(4_000) + ")");
  }

  private static void assertPastLimit(String sql) {
    assertThatThrownBy(() -> SqlParser.statement(sql))
        .isInstanceOfSatisfying(
            QueryException.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
  }
}
