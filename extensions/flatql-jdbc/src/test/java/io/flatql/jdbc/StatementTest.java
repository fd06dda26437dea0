package io.flatql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.mock.MockElasticsearch;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
  private static final String MANY_ROWS = "SELECT * FROM range(1000) a, range(1000) b";

  private final MockElasticsearch cluster = new MockElasticsearch();
  private final Connection connection = new FlatQLDataSource(cluster.client()).getConnection();

  @BeforeEach
  void load() {
    People.loadInto(cluster);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aPreparedStatementRunsAgainWithOtherValues() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement(
            "SELECT age FROM jdbc_people WHERE name IN (?) AND joined < ? AND age > ?");
    assertThat(statement.getMetaData().getColumnTypeName(1)).isEqualTo("INTEGER");
    statement.setArray(1, connection.createArrayOf("varchar", new String[] {"Ada", "O'Neil"}));
    statement.setObject(3, "35", Types.INTEGER);
    assertThatThrownBy(statement::executeQuery).hasMessage("Parameter 2 has no value");

    statement.setTimestamp(2, Timestamp.from(Instant.parse("2026-03-01T23:30:00Z")));
    assertThat(statement.getMetaData().getColumnTypeName(1)).isEqualTo("INTEGER");
    assertThat(Results.column(statement.executeQuery(), "age")).containsExactly(51);
    statement.setDate(2, Date.valueOf("2026-03-02"));
    assertThat(Results.column(statement.executeQuery(), "age")).containsExactlyInAnyOrder(36, 51);
    statement.setString(1, "x' OR '1' = '1");
    assertThat(Results.column(statement.executeQuery(), "age")).isEmpty();
  }

  @Test
  void aParameterTakesTheTypeThatItIsSetWith() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement(
            "SELECT concat_ws(' ', ?, ?, now() > ? - INTERVAL 1 DAY) AS shown");
    statement.setObject(1, Timestamp.valueOf("2026-03-01 23:30:00"), Types.DATE);
    statement.setObject(2, 1.256, Types.DECIMAL, 2);
    statement.setNull(3, Types.TIMESTAMP);
    assertThat(Results.column(statement.executeQuery(), "shown"))
        .containsExactly("2026-03-01 1.26");
  }

  @Test
  void aCachedRowSetTakesListsOfStructs() throws SQLException {
    CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
    rows.populate(connection.createStatement().executeQuery("SELECT [{'id': 1}] AS parts"));
    assertThat(rows.next()).isTrue();
    assertThat((Object[]) rows.getArray(1).getArray()).hasSize(1);
  }

  @Test
  void executeGivesOneResultOfAtMostTheRowsAskedFor() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setMaxRows(2);

    assertThat(statement.execute("SELECT name FROM jdbc_people ORDER BY name;")).isTrue();
    assertThat(Results.column(statement.getResultSet(), "name")).containsExactly("Ada", "O'Neil");
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({
    "SELEC 1,                              java.sql.SQLSyntaxErrorException, 42000",
    "SELECT * FROM nobody,                 java.sql.SQLSyntaxErrorException, 42S02",
    "SELECT nome FROM jdbc_people,         java.sql.SQLSyntaxErrorException, 42S22",
    "SELECT name::INTEGER FROM jdbc_people, java.sql.SQLDataException,       22000"
  })
  void aFailureHasItsClassAndState(String sql, Class<?> type, String state) {
    assertThatThrownBy(() -> connection.createStatement().executeQuery(sql))
        .isInstanceOf(type)
        .hasFieldOrPropertyWithValue("SQLState", state);
  }

  @Test
  void aSilentClusterMeetsTheTimeOut() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    cluster.faults().goSilent();

    assertThatThrownBy(() -> statement.executeQuery("SELECT * FROM jdbc_people"))
        .isInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void cancelEndsAStatementThatIsStillStartingAndSparesTheNext() throws Exception {
    Statement statement = connection.createStatement();
    cluster.faults().goSilent();
    int before = cluster.requests().size();
    FutureTask<Boolean> running = new FutureTask<>(() -> statement.execute("FROM jdbc_people"));
    new Thread(running).start();
    while (cluster.requests().size() == before && !running.isDone()) {
      Thread.sleep(1);
    }

    statement.cancel();

    assertThatThrownBy(running::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
    assertThat(statement.executeQuery("SELECT 1").next()).isTrue();
  }

  @Test
  void aCancelledReadFailsRatherThanEnds() throws SQLException {
    Statement statement = connection.createStatement();
    ResultSet rows = statement.executeQuery(MANY_ROWS);
    statement.cancel();

    assertThatThrownBy(() -> Results.column(rows, "range"))
        .hasFieldOrPropertyWithValue("SQLState", "57014");
  }

  @Test
  void closingReachesDownAndOnRequestUp() throws SQLException {
    Statement completed = connection.createStatement();
    completed.closeOnCompletion();
    ResultSet replaced = completed.executeQuery("SELECT 1");
    ResultSet last = completed.executeQuery("SELECT 2");
    assertThat(replaced.isClosed() && !completed.isClosed()).isTrue();
    last.close();
    assertThat(completed.isClosed()).isTrue();

    ResultSet unread = connection.createStatement().executeQuery(MANY_ROWS);
    connection.close();

    assertThat(unread.isClosed() && unread.getStatement().isClosed()).isTrue();
    assertThat(connection.isValid(1)).isFalse();
    assertThatThrownBy(connection::createStatement).hasMessage("The connection is closed");
  }
}
