package io.flatql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.mock.MockElasticsearch;
import java.sql.Array;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultSetTest {
  private final Connection connection =
      new FlatQLDataSource(new MockElasticsearch().client()).getConnection();

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "true                    | BOOLEAN     | java.lang.Boolean    | true",
        "1::TINYINT              | TINYINT     | java.lang.Integer    | 1",
        "1::BIGINT               | BIGINT      | java.lang.Long       | 1",
        "1.5::FLOAT              | REAL        | java.lang.Float      | 1.5",
        "1.5::DOUBLE             | DOUBLE      | java.lang.Double     | 1.5",
        "0.00000001              | DECIMAL     | java.math.BigDecimal | 0.00000001",
        "'x'                     | VARCHAR     | java.lang.String     | x",
        "DATE '2026-03-01'       | DATE        | java.sql.Date        | 2026-03-01",
        "TIMESTAMP '2026-03-01'  | TIMESTAMP   | java.sql.Timestamp   | 2026-03-01T00:00:00Z",
        "TIME '08:15'            | TIME        | java.sql.Time        | 08:15:00",
        "INTERVAL 2 DAY          | OTHER       | java.lang.Object     | 2 days",
        "[1, NULL]               | ARRAY       | java.sql.Array       | [1, null]",
        "{'a': 1}                | JAVA_OBJECT | java.util.Map        | {a=1}",
      })
  void everyTypeIsWhatItsMetadataSays(String sql, JDBCType type, Class<?> javaType, String text)
      throws SQLException {
    ResultSet row = rowOf(sql);

    assertThat(row.getMetaData().getColumnType(1)).isEqualTo(type.getVendorTypeNumber());
    assertThat(row.getMetaData().getColumnClassName(1)).isEqualTo(javaType.getName());
    assertThat(row.getObject(1)).isInstanceOf(javaType);
    assertThat(row.getString(1)).isEqualTo(text);
  }

  @Test
  void numbersConvertUnlessDigitsWouldBeLost() throws SQLException {
    ResultSet row = rowOf("sum(7), 3000000000, 1.5, ' 12 ', NULL::INTEGER");

    assertThat(row.getInt(1)).isEqualTo(7);
    assertThat(row.getLong(2)).isEqualTo(3_000_000_000L);
    assertThat(row.getDouble(3)).isEqualTo(1.5);
    assertThat(row.getShort(4)).isEqualTo((short) 12);
    assertThat(row.wasNull()).isFalse();
    assertThat(row.getInt(5)).isZero();
    assertThat(row.wasNull()).isTrue();
    assertThatThrownBy(() -> row.getInt(2)).isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> row.getLong(3)).isInstanceOf(SQLDataException.class);
  }

  @Test
  void aTimestampIsTheSameInstantUnderAnyCalendar() throws SQLException {
    ResultSet row = rowOf("'2026-03-01 23:30:00.123456789'::TIMESTAMP_NS, DATE '1582-10-10'");
    Instant instant = Instant.parse("2026-03-01T23:30:00.123456789Z");
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

    assertThat(row.getTimestamp(1, tokyo).toInstant()).isEqualTo(instant);
    assertThat(row.getObject(1, OffsetDateTime.class)).isEqualTo(instant.atOffset(ZoneOffset.UTC));
    assertThat(row.getDate(1, tokyo).getTime())
        .isEqualTo(Instant.parse("2026-02-28T15:00:00Z").toEpochMilli());
    assertThat(row.getObject(2, LocalDate.class)).isEqualTo("1582-10-10");
    assertThatThrownBy(() -> row.getDate(2)).isInstanceOf(SQLDataException.class);
  }

  @Test
  void listsAreTypedArrays() throws SQLException {
    ResultSet row = rowOf("['a', NULL, 'c'], [[1], []], [{'k': 1}]");

    assertThat((String[]) row.getArray(1).getArray()).containsExactly("a", null, "c");
    assertThat((String[]) row.getArray(1).getArray(3, 5)).containsExactly("c");
    assertThat((Integer[]) ((Array[]) row.getArray(2).getArray())[0].getArray()).containsExactly(1);
    ResultSet structs = row.getArray(3).getResultSet();
    assertThat(structs.next()).isTrue();
    assertThat(structs.getObject(2)).isEqualTo(Map.of("k", 1));
  }

  @Test
  void aLabelFindsItsExactSpellingAndThenTheFirstInAnyCase() throws SQLException {
    ResultSet row = rowOf("1 AS id, 2 AS \"ID\", 3 AS id");

    assertThat(List.of(row.getInt("id"), row.getInt("ID"), row.getInt("Id")))
        .containsExactly(1, 2, 1);
    assertThatThrownBy(() -> row.getInt("name")).hasMessageContaining("[id, ID, id]");
    assertThatThrownBy(() -> row.getInt(0)).hasMessageContaining("counted from 1");
  }

  @Test
  void theCursorOnlyMovesForward() throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery("VALUES (1), (2)");

    assertThat(rows.isBeforeFirst()).isTrue();
    assertThatThrownBy(() -> rows.getInt(1)).hasMessageContaining("not on a row");
    assertThat(rows.next() && rows.isFirst() && rows.next() && rows.isLast()).isTrue();
    assertThat(rows.getInt(1)).isEqualTo(2);
    assertThatThrownBy(rows::previous).isInstanceOf(SQLFeatureNotSupportedException.class);
    assertThatThrownBy(() -> rows.updateInt(1, 3)).hasMessage("FlatQL only reads");
    assertThat(rows.next()).isFalse();
    assertThat(rows.isAfterLast()).isTrue();
  }

  private ResultSet rowOf(String expressions) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery("SELECT " + expressions);
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
