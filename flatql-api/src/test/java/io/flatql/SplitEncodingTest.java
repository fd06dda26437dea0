package io.flatql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.generated.Answers;
import io.flatql.testkit.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SplitEncodingTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final SplitBy WHOLE = SplitBy.parts(1);

  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  @BeforeAll
  static void load() {
    CLUSTER.deleteIndex("encoded");
    CLUSTER.load("encoded", "{\"n\": 1}", "{\"n\": 2}", "{\"n\": 2}", "{\"n\": 3}");
  }

  @Test
  void parametersKeepTheirValuesAndTypes() {
    Object[] values = {
      null,
      true,
      'c',
      "\"é\u0000😀",
      (byte) 1,
      (short) 2,
      3,
      4L,
      0.1f,
      Double.NaN,
      -0.0,
      BigInteger.TEN.pow(30),
      new BigDecimal("1.50"),
      new UUID(1, 2),
      Instant.parse("2026-03-01T00:00:00.123456789Z"),
      LocalDate.of(2026, 3, 1),
      LocalDateTime.of(2026, 3, 1, 2, 3),
      OffsetDateTime.parse("2026-03-01T00:00+02:00"),
      ZonedDateTime.parse("2026-10-25T02:30+01:00[Europe/Berlin]"),
      java.sql.Date.valueOf("2026-03-01"),
      java.sql.Timestamp.valueOf("2026-03-01 01:02:03.000004"),
      Duration.ofMillis(-1500),
      Period.of(1, 2, 3),
      new Interval(1, 2, 3),
      new int[] {1, 2},
      List.of(Arrays.asList(1L, null))
    };
    assertTravels(
        flatql.sql("SELECT " + String.join(", ", Collections.nCopies(values.length, "?")), values));
  }

  @Test
  void everyFluentCallTravels() {
    Relation numbers = flatql.from("encoded").as("e").where("n >= :least", Map.of("least", 1));
    Relation counts = numbers.groupBy("n").select("n", "count(*) AS c").as("k");
    assertTravels(
        flatql
            .sql("SELECT n FROM named WHERE n < ?", 9)
            .with("named", numbers.distinct())
            .unionAll(numbers.orderBy("n").limit(2, 1))
            .union(flatql.sql("SELECT 7"))
            .as("u")
            .join(counts, Join.on("k.n = u.n AND c > ?", 1).aggregate("found"))
            .join(counts, Join.on("k.n = u.n").type(JoinType.INNER))
            .orderBy("u.n DESC")
            .limit(2));
  }

  @Test
  void aSplitOfAnotherVersionIsRefused() throws IOException {
    try (Splits splits = flatql.from("encoded").splits(WHOLE)) {
      String later = edited(splits.list().get(0).encode(), "{\"version\":2,", "{\"version\":3,");

      assertThatThrownBy(() -> Split.decode(later)).hasMessageContaining("version 3");
    }
  }

  @Test
  void aSnapshotInAnotherShapeCountsAsExpired() throws IOException {
    Relation rows = flatql.from("encoded");
    try (Splits splits = rows.splits(WHOLE);
        Splits resumed =
            rows.resumeSplits(WHOLE, edited(splits.encode(), "\"shares\"", "\"slices\""));
        Splits newer = resumed.onNewerSnapshot()) {
      assertThatThrownBy(resumed::list)
          .isInstanceOfSatisfying(
              FlatQLException.class,
              failure ->
                  assertThat(failure.code()).isEqualTo(FlatQLException.Code.SNAPSHOT_EXPIRED));
      assertThat(newer.relation(newer.list().get(0)).fetch().rows()).hasSize(4);
    }
  }

  private void assertTravels(Relation rows) {
    try (Splits splits = rows.splits(WHOLE)) {
      QueryResult result = flatql.from(Split.decode(splits.list().get(0).encode())).fetch();

      assertThat(result.rows()).isNotEmpty();
      assertThat(Answers.of(result, true)).isEqualTo(Answers.of(rows.fetch(), true));
      assertThat(result.columns()).isEqualTo(rows.columns());
      assertThat(rows.resumeSplits(WHOLE, splits.encode()).columns()).isEqualTo(rows.columns());
    }
  }

  private static String edited(String encoded, String from, String to) throws IOException {
    byte[] compressed = Base64.getUrlDecoder().decode(encoded);
    String json =
        new String(new GZIPInputStream(new ByteArrayInputStream(compressed)).readAllBytes(), UTF_8);
    assertThat(json).contains(from);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json.replace(from, to).getBytes(UTF_8));
    }
    return Base64.getUrlEncoder().encodeToString(bytes.toByteArray());
  }
}
