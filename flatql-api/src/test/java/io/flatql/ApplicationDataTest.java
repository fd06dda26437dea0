package io.flatql;

import static io.flatql.FlatQLException.Code.INVALID_PARAMETER;
import static io.flatql.FlatQLException.Code.TYPE_MISMATCH;
import static io.flatql.Offices.failure;
import static io.flatql.Offices.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.arrow.IpcReader;
import io.flatql.testkit.mock.MockElasticsearch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class ApplicationDataTest {
  private final MockElasticsearch mock = Offices.mock();
  private final FlatQL flatql = FlatQL.connect(mock.client());

  record Wanted(String company, int bonus) {}

  record Part(
      String name,
      BigDecimal price,
      DayOfWeek day,
      Optional<Instant> sold,
      Interval delay,
      List<Wanted> buyers) {}

  record Tree(String name, List<Tree> branches) {}

  @Test
  void recordsComeBackAsTheyWent() {
    Part screw = new Part("screw", null, null, Optional.empty(), null, List.of());
    Part chair =
        new Part(
            "chair",
            new BigDecimal("9.50"),
            DayOfWeek.MONDAY,
            Optional.of(Instant.EPOCH),
            new Interval(0, 1, 0),
            null);
    Relation parts = flatql.table("parts", List.of(screw, chair)).orderBy("name");
    assertThat(lines(parts.select("name, price, day, sold, delay, buyers")))
        .containsExactly(
            "chair-9.50-MONDAY-1970-01-01T00:00:00Z-1 day-null", "screw-null-null-null-null-[]");
    assertThat(parts.fetch().rows(Part.class)).containsExactly(chair, screw);
  }

  @Test
  void recordsMayHoldTheirOwnKind() {
    Tree leaf = new Tree("leaf", List.of());
    Tree root = new Tree("root", List.of(new Tree("bough", List.of(leaf, leaf))));
    assertThat(lines(flatql.table("t", List.of(root)).select("branches[1].branches[2].name")))
        .containsExactly("leaf");
  }

  @Test
  void mapsGiveEveryKeyAColumnThatHoldsAllItsValues() {
    List<Map<String, Object>> rows =
        List.of(
            Map.of("id", 1, "price", new BigDecimal("1.5")),
            Map.of("id", 5_000_000_000L, "price", new BigDecimal("100.25")),
            Map.of("id", 2, "tags", new String[] {"a", "b"}));
    assertThat(lines(flatql.table("t", rows).orderBy("id").select("id, price, tags")))
        .containsExactly("1-1.50-null", "2-null-[a, b]", "5000000000-100.25-null");
  }

  @Test
  void itIsACopyWhoseKeysNarrowTheIndex() {
    List<Wanted> wanted = new ArrayList<>(List.of(new Wanted("FR", 5)));
    Relation table = flatql.table("w", wanted);
    wanted.add(new Wanted("UK", 1));
    Relation joined =
        table.join(flatql.from("employees").as("e"), Join.on("e.company = w.company"));
    assertThat(lines(joined.select("name, age + bonus"))).containsExactly("Michel-45");
    assertThat(joined.fetch().explain().fetch("e").rows()).isEqualTo(1);
  }

  @Test
  void noRecordsStillHaveTypedColumns() {
    Relation none = flatql.table("w", Wanted.class, List.of());
    assertThat(none.columns()).hasToString("[company VARCHAR, bonus INTEGER]");
    assertThat(flatql.table("p", Part.class, List.of()).fetch().rows(Part.class)).isEmpty();
    assertThat(lines(flatql.from("offices").join(none, Join.on("id = company")).select("bonus")))
        .containsExactly("null", "null", "null");
    failure(INVALID_PARAMETER, () -> flatql.table("w", List.of()));
  }

  @Test
  void valuesThatMakeNoColumnAreRefusedByName() {
    assertThat(
            failure(
                TYPE_MISMATCH,
                () -> flatql.table("t", List.of(Map.of("a", 1), Map.of("a", List.of(1))))))
        .hasMessageContaining("t.a");
    assertThat(
            failure(
                TYPE_MISMATCH, () -> flatql.table("t", List.of(Map.of("a", 1), Map.of("a", "x")))))
        .hasMessageContaining("t.a");
    assertThat(
            failure(INVALID_PARAMETER, () -> flatql.table("t", List.of(Map.of("a", new Object())))))
        .hasMessageContaining("t.a");
    failure(INVALID_PARAMETER, () -> flatql.table("t", List.of("a")));
  }

  @Test
  void arrowBatchesGoOutAndComeIn() throws IOException {
    Relation numbers =
        flatql.sql("SELECT range AS n, [range::VARCHAR] AS texts FROM range(10000) ORDER BY n");
    Relation all;
    Relation firstBatch;
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader whole = numbers.stream().toArrow(allocator);
        ArrowReader part = numbers.limit(2).stream().toArrow(allocator)) {
      all = flatql.table("t", whole);
      assertThat(part.loadNextBatch()).isTrue();
      firstBatch = flatql.table("t", part.getVectorSchemaRoot());
    }
    assertThat(all.orderBy("n").fetch().rows()).isEqualTo(numbers.fetch().rows());
    assertThat(lines(firstBatch.orderBy("n"))).containsExactly("0-[0]", "1-[1]");
  }

  @Test
  void writesAnArrowStreamWithoutJvmFlags() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    assertThat(flatql.stream("SELECT id FROM offices ORDER BY rank").writeArrow(bytes))
        .isEqualTo(3);
    IpcReader reader = new IpcReader(new ByteArrayInputStream(bytes.toByteArray()));
    assertThat(reader.names()).containsExactly("id");
    assertThat(reader.next().column(0).get(2)).isEqualTo("GE");
    assertThat(reader.next()).isNull();
  }
}
