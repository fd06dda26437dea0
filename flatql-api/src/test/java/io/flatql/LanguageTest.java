package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalTime;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Lambdas, PIVOT, TRY and the other forms that are more than a call, and the names of other
 * dialects.
 */
class LanguageTest {
  /** All the rows as one text, which shows the names and the order of the columns too. */
  private static final String AS_TEXT =
      """
      WITH wares(id, kind, state, sold) AS (VALUES (1, 'lamp', 'new', 4), (2, 'lamp', 'used', 1),
          (3, 'tent', 'new', 7), (4, 'tent', NULL, 2), (5, 'tent', 'new', 20)),
        lists(id, l) AS (VALUES (1, [1, 2, 3]), (2, [2, NULL]), (3, []), (4, NULL), (5, [3, 4, 5])),
        months(id, name, jan, feb) AS (VALUES (1, 'a', 1, 2), (2, 'b', NULL, 3)),
        moments(t) AS (SELECT TIMESTAMP '2026-01-01' + to_minutes(i * 7919) FROM range(60) AS numbers(i)),
        documents(j) AS (VALUES ('{"a": [{"b": 1}, {}, {"b": "x"}], "c": 2, "q\\"r": 3}'), ('[1]'), (NULL))
      SELECT list_sort(list(result::VARCHAR))::VARCHAR FROM (%s) result""";

  private static final String MOMENT = "TIMESTAMP '2026-03-01 09:05:07.25'";

  private static Connection duckDb;

  private final FlatQL flatql = FlatQL.connect(Offices.mock().client());

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  static List<String> statements() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/io/flatql/language.sql")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("--"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("statements")
  void agreesWithDuckDb(String line) throws SQLException {
    String sql = line.replaceFirst("==>.*==>", "");
    String forDuckDb = line.replaceFirst(".*==>(.*)==>", "$1");
    try (Statement statement = duckDb.createStatement();
        ResultSet expected = statement.executeQuery(AS_TEXT.formatted(forDuckDb))) {
      assertThat(expected.next()).isTrue();
      assertThat(flatql.query(AS_TEXT.formatted(sql)).one().get(0))
          .as(sql)
          .isEqualTo(expected.getString(1));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "date_format(@, '%Y/%c/%e %H:%i:%s %W %r %%'); 2026/3/1 09:05:07 Sunday 09:05:07 AM %",
        "to_char(@, 'YYYY-MM-DD\"T\"HH24:MI:SS.MS %'); 2026-03-01T09:05:07.250 %",
        "to_char(@, 'Month|FMMonth|MON|dy|Q|D|FMDD|HH12 am'); March    |March|MAR|sun|1|1|1|09 am",
        "to_char(NULL::TIMESTAMP, 'Month') IS NULL; true",
        "datetime_format(@, 'dd MMM yyyy HH:mm'); 01 Mar 2026 09:05",
        "datetime_parse('07/04/2020 10:20 +02', 'dd/MM/uuuu HH:mm X'); 2020-04-07 08:20:00",
        "date_parse('07/04/2020', 'dd/MM/uuuu') + time_parse('10.20', 'HH.mm'); 2020-04-07 10:20:00",
        "[week_of_year(@), week(@), dow(@), timestampdiff(day, @, @ + INTERVAL 3 DAYS)]; [10, 9, 1, 3]",
        "[locate('a', 'banana', 3), locate('x', 'a'), locate('🦆', 'é🦆')]; [4, 0, 2]",
        "[insert('abc', 4, 1, 'x'), insert('abc', 9, 1, 'x'), space(-1), char(256)]; [abcx, abc, NULL, NULL]",
        "(SELECT [percentile(x, 50), percentile_rank(x, 1), sum_of_squares(x)] FROM range(4) t(x)); [1.5, 50.0, 14.0]",
        "[ip_prefix('10.1.2.3', 24), ip_prefix('2001:db8:1::1', 24, 32)]::VARCHAR[]; [10.1.2.0, '2001:db8::']",
        "[extract(day_of_week FROM @), datepart(yyyy, dateadd(mm, 10, @)), iif(false, 1)]; [1, 2027, NULL]",
        "current_time = now()::TIME; true",
        "current_timestamp(0) = date_trunc('second', now()); true",
        "family('::1') || host('10.0.0.1'); 610.0.0.1",
        "(SELECT date_add(day, INTERVAL 1 HOUR) FROM (SELECT @ AS day)); 2026-03-01 10:05:07.25",
        "list_sum(list_transform(range(100000), x -> x + 1)); 5000050000",
        "list_reduce(range(5000), (a, b) -> a + b); 12497500"
      })
  void computes(String expression, String expected) {
    assertThat(
            flatql.query("SELECT (" + expression.replace("@", MOMENT) + ")::VARCHAR").one().get(0))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "SELECT list_transform([1], x -> (SELECT x)); cannot read the lambda's parameter x",
        "SELECT list_transform([1], age -> sum(age)) FROM employees; cannot read the lambda's parameter",
        "SELECT list_transform([1], x -> random()); random() in a lambda",
        "SELECT list_filter([1], 2); expected a lambda",
        "SELECT list_reduce([]::INT[], (a, b) -> a + b); a value to start from",
        "SELECT list_aggregate([1], 'abs'); the name of an aggregate",
        "SELECT TRY(repeat('x', 9000000000)); may produce at most",
        "SELECT year(TIME '10:00'); does not take (TIME)",
        "SELECT to_char(now(), 'J'); does not support the code J",
        "SELECT ip_prefix('10.0.0.1', 33); 0 to 32 bits",
        "SELECT count(x.*) FROM employees; Unknown table",
        "PIVOT range(2000) t(x) ON x; more than 1000 columns",
        "SELECT _score FROM (SELECT name FROM employees); Select _score in the query that reads the index",
        "SELECT lenght('a'); Did you mean length?"
      })
  void refuses(String sql, String message) {
    assertThatThrownBy(() -> flatql.query(sql)).hasMessageContaining(message);
  }

  @Test
  void timeOfDayTravelsThroughArrow() throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader batches = flatql.stream("SELECT [TIME '08:15:00.5']").toArrow(allocator)) {
      assertThat(flatql.table("times", batches).fetch().one().get(0))
          .isEqualTo(List.of(LocalTime.parse("08:15:00.5")));
    }
  }

  @Test
  void suggestsNoFunctionThatMeansSomethingElse() {
    for (String name : List.of("st_distance", "log1p", "list_resize", "minutes")) {
      assertThatThrownBy(() -> flatql.query("SELECT " + name + "(1)"))
          .hasMessageContaining("Unknown function")
          .hasMessageNotContaining("Did you mean");
    }
  }

  @Test
  void timeOfDayIsALocalTimeAndBytesAreTheirText() {
    QueryResult result =
        flatql.query("SELECT ? + INTERVAL 1 HOUR AS t, unhex('ff') AS b", LocalTime.NOON);
    assertThat(result.columns())
        .extracting(column -> column.type().kind())
        .containsExactly(ColumnType.Kind.TIME, ColumnType.Kind.VARCHAR);
    assertThat(result.one().values()).containsExactly(LocalTime.of(13, 0), "\\xFF");
    assertThat(result.one().get("t", String.class)).isEqualTo("13:00:00");
  }
}
