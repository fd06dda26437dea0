package io.flatql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.mock.MockElasticsearch;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EscapesTest {
  private final Connection connection =
      new FlatQLDataSource(new MockElasticsearch().client()).getConnection();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {d '2026-03-01'} + 1                                   | 2026-03-02
          { TS'2026-03-01 02:03:04.5' }                          | 2026-03-01T02:03:04.500Z
          {fn UCASE({fn concat('a,', {fn CHAR(98)})})}           | A,B
          {fn CONCAT('a', NULL)}                                 |
          2 * {fn DAYOFWEEK({d '2026-03-01'})}                   | 2
          {fn LOG(exp(2))}                                       | 2.0
          {fn LENGTH('ab' /* } */ )} + {fn LENGTH('c  ')}        | 3
          {fn LOCATE('b', concat('a', 'b'))}                     | 2
          {fn LENGTH({fn CONCAT({fn SPACE(2)}, 'x')})}           | 3
          {fn CONVERT('7', SQL_BIGINT)} + 1                      | 8
          {fn CONVERT(0.1, SQL_FLOAT)} = 0.1::DOUBLE             | true
          {fn TRUNCATE(1.29, 1)} = 1.2                           | true
          {fn CURDATE()} = {fn CURRENT_DATE}                     | true
          {fn NOW()} = {fn CURRENT_TIMESTAMP()}                  | true
          {fn EXTRACT(YEAR FROM {d '2026-03-01'})}               | 2026
          {fn TIMESTAMPADD(SQL_TSI_HOUR, 2, {ts '2026-03-01 00:00:00'})} | 2026-03-01T02:00:00Z
          {fn TIMESTAMPDIFF(SQL_TSI_DAY, {ts '2026-03-01 23:00:00'}, {ts '2026-03-03 01:00:00'})} | 1
          'a_' LIKE 'a\\_' {escape '\\'}                         | true
          max(b.x) FROM {oj range(3) a(x) LEFT OUTER JOIN range(2) b(x) ON a.x = b.x} | 1
          x FROM range(9) t(x) ORDER BY x {limit 1 offset 4}     | 4
          {d: 1, fn : {limit: {fn ABS(-2)}}}                     | {d=1, fn={limit=2}}
          concat('{d ''x''}', $a${fn $a$, E'\\'{ts ') AS "{oj " -- {fn | ~{d 'x'}{fn '{ts ~
          1 /* /* */ {fn */                                      | 1
          """)
  void anEscapeMeansItsPlainForm(String select, String expected) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery("SELECT " + select);

    assertThat(rows.next()).isTrue();
    assertThat(rows.getString(1)).isEqualTo(expected);
    assertThat(rows.next()).isFalse();
  }

  @Test
  void parametersKeepTheirOrder() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement("SELECT {fn LOCATE(?, ?)} AS found, '?' {limit ?}");
    statement.setString(1, "c");
    statement.setString(2, "abc");
    assertThat(statement.getMetaData().getColumnCount()).isEqualTo(2);
    statement.setInt(3, 1);

    assertThat(Results.column(statement.executeQuery(), "found")).containsExactly(3L);
  }

  @Test
  void everyListedFunctionExists() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String listed =
        String.join(
            ",",
            metadata.getNumericFunctions(),
            metadata.getStringFunctions(),
            metadata.getTimeDateFunctions(),
            metadata.getSystemFunctions());
    List<Object> others = new ArrayList<>(List.of(listed.toLowerCase(Locale.ROOT).split(",")));
    others.removeAll(Results.column(metadata.getFunctions(null, null, "%"), "FUNCTION_NAME"));

    assertThat(others)
        .containsExactlyInAnyOrder(
            "curdate", "extract", "convert", "now", "current_date", "current_timestamp");
  }

  @Test
  void refusalsNameTheirCause() throws SQLException {
    Statement statement = connection.createStatement();

    assertThatThrownBy(() -> statement.executeQuery("SELECT {fn abs(1)"))
        .hasMessageContaining("never closed");
    assertThatThrownBy(() -> statement.executeQuery("{? = call f()}"))
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    assertThatThrownBy(() -> statement.executeQuery("SELECT " + "{fn abs(".repeat(100_000)))
        .hasMessageContaining("nested");
    statement.setEscapeProcessing(false);
    assertThatThrownBy(() -> statement.executeQuery("SELECT {d '2026-03-01'}"))
        .isInstanceOf(SQLSyntaxErrorException.class);
  }
}
