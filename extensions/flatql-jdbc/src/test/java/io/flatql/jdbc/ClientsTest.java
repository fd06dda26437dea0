package io.flatql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.flatql.FlatQL;
import io.flatql.testkit.TestCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** Real clients of the driver, against a real node. */
class ClientsTest {
  private static String url;

  record Person(String name, Integer age, Instant joined) {}

  @BeforeAll
  static void load() {
    People.loadInto(TestCluster.shared());
    url = "jdbc:flatql://" + TestCluster.shared().url().getAuthority();
  }

  @AfterAll
  static void drop() {
    TestCluster.shared().deleteIndex("jdbc_people");
  }

  @Test
  void jdbcTemplateReadsThroughAHikariPool() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      pool.setMaximumPoolSize(2);
      pool.addDataSourceProperty("memoryLimit", 64);
      JdbcTemplate template = new JdbcTemplate(pool);

      List<Person> people =
          new NamedParameterJdbcTemplate(template)
              .query(
                  "SELECT * FROM jdbc_people WHERE name IN (:names) ORDER BY name",
                  Map.of("names", List.of("Ada", "Zoë")),
                  new DataClassRowMapper<>(Person.class));
      Integer count =
          new TransactionTemplate(new JdbcTransactionManager(pool))
              .execute(
                  transaction ->
                      template.queryForObject(
                          "SELECT count(*) FROM jdbc_people WHERE age > coalesce(?, ?)",
                          Integer.class,
                          null,
                          40));

      assertThat(people)
          .containsExactly(
              new Person("Ada", 36, Instant.parse("2026-03-01T23:30:00Z")),
              new Person("Zoë", null, null));
      assertThat(count).isEqualTo(1);
      assertThatThrownBy(() -> template.queryForList("SELECT nome FROM jdbc_people"))
          .isInstanceOf(BadSqlGrammarException.class);
    }
  }

  @Test
  void sqlLineBrowsesAndQueries(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            !dbinfo
            !tables
            !columns jdbc_people
            !primarykeys jdbc_people
            SELECT name, tags FROM jdbc_people WHERE age = 36;
            """);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    SqlLine client = new SqlLine();
    client.setOutputStream(printed);
    client.setErrorStream(printed);
    String[] arguments = {
      "-u",
      url,
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--run=" + script,
      "--historyfile=" + folder.resolve("history")
    };

    SqlLine.Status status = client.begin(arguments, InputStream.nullInputStream(), false);

    assertThat(printed.toString(UTF_8))
        .contains("'jdbc-everyone','VIEW'", "'joined','93','TIMESTAMP'", "'Ada','[a, b]'")
        .doesNotContain("Error", "Exception");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }

  @Test
  void connectionsShareAClientUntilTheLastCloses() throws SQLException {
    Connection first = DriverManager.getConnection(url);
    FlatQL shared = first.unwrap(FlatQL.class);
    try (Connection second = DriverManager.getConnection(url)) {
      first.close();
      first.close();

      assertThat(second.unwrap(FlatQL.class)).isSameAs(shared);
      assertThat(second.isValid(5)).isTrue();
    }
    assertThatThrownBy(() -> shared.query("SELECT 1")).hasMessageContaining("closed");
  }

  @Test
  void settingsComeFromTheUrlAndStayOutOfMessages() throws SQLException {
    try (Connection connection =
        DriverManager.getConnection(url + "?User=a%26b+c&listColumns=jdbc_people:name")) {
      assertThat(connection.getMetaData().getURL()).isEqualTo(url);
      assertThat(connection.getMetaData().getUserName()).isEqualTo("a&b+c");
      ResultSet names = connection.createStatement().executeQuery("SELECT name FROM jdbc_people");
      assertThat(names.getMetaData().getColumnTypeName(1)).isEqualTo("VARCHAR[]");
    }
    for (String settings : List.of("?password=x&hunter2", "?password=%hunter2", ";pwd=hunter2")) {
      assertThatThrownBy(() -> DriverManager.getConnection(url + settings))
          .isInstanceOf(SQLException.class)
          .hasMessageNotContaining("hunter2");
    }
  }
}
