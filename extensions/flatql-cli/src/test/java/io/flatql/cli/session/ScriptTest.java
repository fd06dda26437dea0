package io.flatql.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;''b;'",
        "SELECT \"a;\", `b;`",
        "SELECT E'a''\\';'",
        "SELECT date'\\'",
        "SELECT $$a;$$, $x$ $$; $x$, $1, a$b$",
        "SELECT /* a; /* b; */ '; */ 1",
        "-- it's one;\nSELECT 1"
      })
  void aSemicolonInsideQuotesOrCommentsEndsNothing(String sql) {
    Script script = Script.of(sql + ";;" + sql + "; -- end");

    assertThat(script.statements()).extracting(Script.Statement::text).containsExactly(sql, sql);
    assertThat(script.isTerminated()).isTrue();
    assertThat(Script.of(sql).isTerminated()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT ';", "SELECT 1; /* ;", "SELECT $$;"})
  void whatIsLeftOpenGoesOn(String sql) {
    assertThat(Script.of(sql).isTerminated()).isFalse();
  }

  @Test
  void aStatementKeepsItsPlace() {
    assertThat(Script.of("a;;b\nc; d;e").statements())
        .extracting(Script.Statement::inPlace)
        .containsExactly("a", "   b\nc", "\n   d", "\n     e");
  }
}
