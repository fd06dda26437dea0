package io.flatql.planner.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.parser.Examples.Example;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlStatement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlParserTest {
  @ParameterizedTest
  @MethodSource("io.flatql.planner.parser.Examples#expressions")
  void expressionHasItsShape(Example example) {
    assertThat(SqlPrinter.expression(SqlParser.expression(example.input())))
        .isEqualTo(example.expected());
  }

  @ParameterizedTest
  @MethodSource("io.flatql.planner.parser.Examples#statements")
  void statementHasItsShape(Example example) {
    assertThat(SqlPrinter.print(SqlParser.statement(example.input())))
        .isEqualTo(example.expected());
  }

  @ParameterizedTest
  @MethodSource("io.flatql.planner.parser.Examples#refusals")
  void refusalNamesItsCauseAndPlace(Example example) {
    String[] expected = example.expected().split(" \\| ?", -1);

    QueryException refusal = refusal(example.input());

    assertThat(refusal).hasMessageContaining(expected[1]);
    assertThat(refusal.code()).hasToString(expected[0]);
    assertThat(refusal.span().text()).isEqualTo(expected[2]);
  }

  @Test
  void errorGivesLineAndColumn() {
    assertThat(refusal("SELECT a,\n\n\n\n  b + * 2\nFROM t"))
        .hasMessageContaining("line 5, column 9");
  }

  @Test
  void pastedWhitespaceIsWhitespace() {
    SqlStatement pasted = SqlParser.statement("\uFEFFSELECT\u00A0a -- note\r\nFROM\tt ;\n");

    assertThat(SqlPrinter.print(pasted)).isEqualTo("SELECT a FROM t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a + b) * (c)", "NOT (a) OR (b)", "t.a::INT[]", "- a[1].b", "count(*) FILTER (x) OVER ()",
        "CASE WHEN a THEN b END", "a NOT BETWEEN (b) AND (c)", "INTERVAL 1 DAY", "t.* EXCLUDE (a)",
            "(SELECT 1)"
      })
  void spanCoversTheWholeExpression(String text) {
    QueryBody.Select select =
        (QueryBody.Select) SqlParser.query("SELECT " + text + " FROM t").body();

    assertThat(select.items().get(0).expression().span().text()).isEqualTo(text);
  }

  @Test
  void fragmentsParseAlone() {
    assertThat(SqlPrinter.selectItem(SqlParser.selectItems("len(staff) headcount").get(0)))
        .isEqualTo("len(staff) AS headcount");
    assertThat(SqlPrinter.selectItem(SqlParser.selectItems("o.*").get(0))).isEqualTo("o.*");
    assertThat(SqlPrinter.orderItem(SqlParser.orderItems("o.rank desc nulls first").get(0)))
        .isEqualTo("o.rank DESC NULLS FIRST");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a, , b", "a) OR (b", "a; b", "a FROM t", "a UNION SELECT b"})
  void fragmentIsExactlyOneThing(String text) {
    assertThatThrownBy(() -> SqlParser.expression(text)).isInstanceOf(QueryException.class);
    assertThatThrownBy(() -> SqlParser.selectItems(text)).isInstanceOf(QueryException.class);
    assertThatThrownBy(() -> SqlParser.orderItems(text)).isInstanceOf(QueryException.class);
  }

  @Test
  void commasSeparateTheEntriesOfAListOnly() {
    assertThat(SqlParser.selectItems("a, f(b, c) AS d")).hasSize(2);
    assertThat(SqlParser.orderItems("a DESC, b")).hasSize(2);
    assertThat(SqlParser.expressions("a, b")).hasSize(2);
    assertThatThrownBy(() -> SqlParser.expression("a, b")).isInstanceOf(QueryException.class);
  }

  @Test
  void queryIsNoOtherStatement() {
    assertThatThrownBy(() -> SqlParser.query("SHOW TABLES"))
        .hasMessageContaining("Expected a query");
  }

  @Test
  void cacheKeepsWhatIsInUseAndDropsTheRest() {
    ParseCache<String> cache = new ParseCache<>(100_000);
    cache.get("used", () -> "first");
    cache.get("unused", () -> "first");

    for (int i = 0; i < 1_000; i++) {
      cache.get(i + " ".repeat(1_000), () -> "filler");
      assertThat(cache.get("used", () -> "second")).isEqualTo("first");
    }

    assertThat(cache.get("unused", () -> "second")).isEqualTo("second");
  }

  @Test
  void statementsOfOneShapeKeepTheirOwnNamesAndLiterals() {
    String shape = "SELECT %s FROM t JOIN u ON t.id = u.id WHERE b = '%s' ORDER BY 1";

    assertThat(SqlParser.statement(shape.formatted("apples", "red")).toString())
        .contains("apples", "red");
    assertThat(SqlParser.statement(shape.formatted("plums", "blue")).toString())
        .contains("plums", "blue")
        .doesNotContain("apples");
  }

  private static QueryException refusal(String sql) {
    return catchThrowableOfType(QueryException.class, () -> SqlParser.statement(sql));
  }
}
