package io.flatql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Calendar;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls that BI tools make, on a connection that may fetch 20 rows of a table of 500. */
class ToolCallsTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static Connection connection;

  @BeforeAll
  static void connect() throws SQLException {
    CLUSTER.createIndex("tool_rows", "{\"aliases\": {\"tool_alias\": {}}}");
    CLUSTER.load("tool_rows", IntStream.range(0, 500).mapToObj(id -> Map.of("id", id)).toList());
    CLUSTER.createIndex("tool_closed", "{\"aliases\": {\"tool_alias\": {}}}");
    CLUSTER.request("POST", "/tool_closed/_close", "");
    connection = DriverManager.getConnection("jdbc:flatql:" + CLUSTER.url() + "?fetchLimit=20");
  }

  @AfterAll
  static void close() throws SQLException {
    connection.close();
    CLUSTER.deleteIndex("tool_closed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, id FROM tool_rows ORDER BY id DESC",
        "SELECT id, id FROM tool_rows ORDER BY 1 DESC LIMIT 400; -- preview",
        "WITH t AS (FROM tool_rows) SELECT a.id, a.id FROM t a ORDER BY a.id DESC"
      })
  void maxRowsIsPushedAsALimit(String sql) throws SQLException {
    Statement statement = connection.createStatement();
    assertThatThrownBy(() -> Results.column(statement.executeQuery(sql), "id"))
        .isInstanceOfSatisfying(
            SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("54000"));

    statement.setMaxRows(3);
    ResultSet rows = statement.executeQuery(sql);

    assertThat(rows.getMetaData().getColumnLabel(2)).isEqualTo("id");
    assertThat(Results.column(rows, "id")).containsExactly(499L, 498L, 497L);
    assertThat(Results.column(statement.executeQuery("SHOW FUNCTIONS LIKE 'A%'"), "name"))
        .hasSize(3)
        .startsWith("abs");
  }

  @Test
  void aSearchThatTheClusterRefusesIsNoLostConnection() {
    assertThatThrownBy(() -> search("id:(1 OR"))
        .isInstanceOf(SQLSyntaxErrorException.class)
        .hasMessageContaining("id:(1 OR");
    assertThatThrownBy(() -> search("word~9"))
        .isInstanceOfSatisfying(
            SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("58000"));
  }

  @Test
  void aTableThatCannotBeReadHidesNoOther() throws SQLException {
    ResultSet columns = connection.getMetaData().getColumns(null, null, "tool\\_%", "id");

    assertThat((Throwable) columns.getWarnings()).hasMessageContaining("tool_alias");
    assertThat(Results.column(columns, "TABLE_NAME")).containsExactly("tool_rows");
  }

  @Test
  void anIndexPatternIsATable() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();

    assertThat(Results.column(metadata.getColumns(null, null, "tool\\_r*", "id"), "TABLE_NAME"))
        .containsExactly("tool_r*");
    assertThat(Results.column(metadata.getTables(null, null, "tool_r*", null), "TABLE_NAME"))
        .containsExactly("tool_r*");
    assertThat(metadata.getColumns(null, null, "tool_none*", null).next()).isFalse();
  }

  @Test
  void functionsAndLiteralsAreListed() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();

    assertThat(Results.column(metadata.getFunctions(null, null, "DATE\\_T%"), "FUNCTION_NAME"))
        .containsExactly("date_trunc");
    assertThat(Results.column(metadata.getTypeInfo(), "LITERAL_PREFIX")).contains("'", "DATE '");
    assertThat(Results.column(metadata.getTypeInfo(), "CREATE_PARAMS")).contains("precision,scale");
  }

  @Test
  void aPreparedStatementHasColumnsBeforeItHasValues() throws SQLException {
    ResultSetMetaData columns =
        connection
            .prepareStatement("SELECT id FROM tool_rows WHERE id IN (?) AND id > ? LIMIT ?")
            .getMetaData();

    assertThat(columns.getColumnTypeName(1)).isEqualTo("BIGINT");
    assertThat(
            connection
                .prepareStatement("SELECT id FROM tool_rows WHERE query_string(?)")
                .getMetaData())
        .satisfiesAnyOf(
            none -> assertThat(none).isNull(), some -> assertThat(some.getColumnCount()).isOne());
    assertThatThrownBy(
            connection.prepareStatement("SELECT di FROM tool_rows WHERE id = ?")::getMetaData)
        .hasMessageContaining("di");
  }

  @Test
  void aDateIsTheSameDayInEveryZone() throws SQLException {
    ResultSet row = connection.createStatement().executeQuery("SELECT DATE '2026-03-01'");
    row.next();
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      assertThat(row.getTimestamp(1)).hasToString("2026-03-01 00:00:00.0");
      assertThat(
              row.getTimestamp(1, Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")))
                  .toInstant())
          .isEqualTo(Instant.parse("2026-02-28T15:00:00Z"));
    } finally {
      TimeZone.setDefault(original);
    }
  }

  private static void search(String query) throws SQLException {
    connection
        .createStatement()
        .executeQuery("SELECT id FROM tool_rows WHERE query_string('" + query + "') LIMIT 1");
  }

  @ParameterizedTest
  @CsvSource({"LIMIT 2 OFFSET 5, 5 6", "LIMIT 9 OFFSET 5, 5 6 7", "OFFSET 8, 8 9", "LIMIT 0, ''"})
  void maxRowsCutsWhatTheStatementsOwnLimitLeaves(String limit, String expected)
      throws SQLException {
    Statement statement = connection.createStatement();
    statement.setMaxRows(3);
    ResultSet rows =
        statement.executeQuery("SELECT id FROM tool_rows WHERE id < 10 ORDER BY id " + limit);

    assertThat(
            Results.column(rows, "id").stream()
                .map(String::valueOf)
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }
}
