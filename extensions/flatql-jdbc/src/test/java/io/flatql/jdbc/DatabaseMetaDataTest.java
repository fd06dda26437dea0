package io.flatql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DatabaseMetaDataTest {
  private static DatabaseMetaData metadata;

  @BeforeAll
  static void load() throws SQLException {
    MockElasticsearch cluster = new MockElasticsearch();
    People.loadInto(cluster);
    cluster.createIndex("jdbc1people", "{}");
    metadata = new FlatQLDataSource(cluster.client()).getConnection().getMetaData();
  }

  @Test
  void tablesAreFoundByPatternAndType() throws SQLException {
    assertThat(tables("%", null)).containsExactly("jdbc1people", "jdbc_people", "jdbc-everyone");
    assertThat(tables("JDBC_people", null)).containsExactly("jdbc1people", "jdbc_people");
    assertThat(tables("jdbc\\_people", null)).containsExactly("jdbc_people");
    assertThat(tables("jdbc.people", null)).isEmpty();
    assertThat(tables(null, new String[] {"VIEW"})).containsExactly("jdbc-everyone");
  }

  @Test
  void columnsHaveTheirTypesAndPositions() throws SQLException {
    assertThat(Results.column(metadata.getColumns(null, null, "jdbc_people", "%"), "TYPE_NAME"))
        .containsExactly("INTEGER", "TIMESTAMP", "VARCHAR", "VARCHAR[]");
    ResultSet tags = metadata.getColumns(null, null, "jdbc-%", "tags");
    assertThat(tags.next()).isTrue();
    assertThat(tags.getInt(5)).isEqualTo(Types.ARRAY);
    assertThat(tags.getInt(17)).isEqualTo(4);
  }

  @Test
  void factsAreAnswered() throws SQLException {
    assertThat(metadata.isReadOnly() && metadata.supportsFullOuterJoins()).isTrue();
    assertThat(metadata.supportsTransactions()).isFalse();
    assertThat(metadata.getIdentifierQuoteString()).isEqualTo("\"");
    assertThat(Results.column(metadata.getTypeInfo(), "TYPE_NAME")).contains("DECIMAL", "LIST");
  }

  @Test
  void everyMethodAnswers() throws ReflectiveOperationException {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(type -> Map.<Object, Object>of(int.class, 0, boolean.class, false).get(type))
              .toArray();
      assertThat(method.invoke(metadata, arguments)).as(method.getName()).isNotNull();
    }
  }

  private static List<Object> tables(String pattern, String[] types) throws SQLException {
    return Results.column(metadata.getTables(null, null, pattern, types), "TABLE_NAME");
  }
}
