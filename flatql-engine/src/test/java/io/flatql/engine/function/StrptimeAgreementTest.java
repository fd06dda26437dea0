package io.flatql.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.time.TimeFormat;
import io.flatql.planner.type.ScalarType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Mixes the fields of several calendars in one format, and expects DuckDB's date or its NULL. */
class StrptimeAgreementTest {
  private static final int DRAWS = Integer.getInteger("flatql.test.draws", 400);
  private static final List<String> SPECIFIERS =
      List.of("%Y", "%y", "%G", "%V", "%U", "%W", "%u", "%w", "%a", "%j", "%m", "%d");

  @Test
  void weeksAndYearsAreReadAsInDuckDb() throws SQLException {
    Random random = new Random(1);
    List<String> disagreements = new ArrayList<>();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      for (int i = 0; i < DRAWS; i++) {
        List<String> specifiers = new ArrayList<>(SPECIFIERS);
        Collections.shuffle(specifiers, random);
        String format = String.join(" ", specifiers.subList(0, random.nextInt(1, 5)));
        LocalDate date =
            LocalDate.of(random.nextInt(1990, 2040), 12, 20).plusDays(random.nextInt(80));
        String text = new TimeFormat(format).format(Micros.of(date), ScalarType.TIMESTAMP);
        String expected = theirs(duckDb, text, format);
        if (!Objects.equals(ours(text, format), expected)) {
          disagreements.add(
              text + " as " + format + " is " + ours(text, format) + " and not " + expected);
        }
      }
    }
    assertThat(disagreements).isEmpty();
  }

  private static @Nullable String ours(String text, String format) {
    try {
      return LocalDate.ofInstant(new TimeFormat(format).parse(text), ZoneOffset.UTC).toString();
    } catch (DateTimeException doesNotFit) {
      return null;
    }
  }

  private static @Nullable String theirs(Connection duckDb, String text, String format)
      throws SQLException {
    try (PreparedStatement call =
        duckDb.prepareStatement("SELECT try_strptime(?, '" + format + "')::DATE::VARCHAR")) {
      call.setString(1, text);
      try (ResultSet result = call.executeQuery()) {
        result.next();
        return result.getString(1);
      }
    }
  }
}
