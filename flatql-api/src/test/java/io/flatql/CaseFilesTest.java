package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the files in {@code src/test/resources/cases} on a real node, with pushdown on and off. Each
 * has indices, and statements with their rows or with words that their error must hold.
 */
class CaseFilesTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final TestCluster cluster = TestCluster.shared();

  static List<Named<Path>> files() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases"))) {
      return files.sorted().map(file -> Named.of(file.getFileName().toString(), file)).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void everyStatementGivesItsRowsOrItsError(Path file) throws IOException {
    JsonNode cases = JSON.readTree(file.toFile());
    try {
      for (Map.Entry<String, JsonNode> index : cases.path("indices").properties()) {
        JsonNode documents = ((ObjectNode) index.getValue()).remove("docs");
        cluster.createIndex(index.getKey(), index.getValue().toString());
        cluster.load(index.getKey(), documents == null ? List.of() : documents);
      }
      for (JsonNode query : cases.path("queries")) {
        check(FlatQL.connect(cluster.client()), query);
        check(FlatQL.builder(cluster.client()).pushdown(false).build(), query);
      }
    } finally {
      cases.path("indices").fieldNames().forEachRemaining(cluster::deleteIndex);
    }
  }

  private static void check(FlatQL flatql, JsonNode query) {
    String sql = query.path("sql").asText();
    if (query.has("error")) {
      assertThatThrownBy(() -> flatql.query(sql), "%s", sql)
          .isInstanceOf(FlatQLException.class)
          .hasMessageContainingAll(JSON.convertValue(query.get("error"), String[].class));
      return;
    }
    List<List<?>> actual = new ArrayList<>();
    flatql.query(sql).rows().forEach(row -> actual.add(row.values()));
    List<?> expected = JSON.convertValue(query.get("rows"), List.class);
    String rows = sql + "\nexpected " + expected + "\nbut was  " + actual;
    assertThat(actual).as("%s", rows).hasSameSizeAs(expected);
    for (Object row : expected) {
      int candidates = query.path("ordered").asBoolean() ? 1 : actual.size();
      OptionalInt found =
          IntStream.range(0, candidates).filter(i -> isSame(row, actual.get(i))).findFirst();
      assertThat(found).as("%s", rows).isPresent();
      actual.remove(found.getAsInt());
    }
  }

  /** Compares a JSON value with a cell. Only floating-point cells may differ, by their rounding. */
  private static boolean isSame(Object expected, Object cell) {
    if (expected instanceof List<?> list && cell instanceof List<?> cells) {
      return list.size() == cells.size()
          && IntStream.range(0, list.size()).allMatch(i -> isSame(list.get(i), cells.get(i)));
    }
    if (expected instanceof Map<?, ?> struct && cell instanceof Map<?, ?> members) {
      return struct.keySet().equals(members.keySet())
          && struct.keySet().stream().allMatch(name -> isSame(struct.get(name), members.get(name)));
    }
    if (expected instanceof Number number && cell instanceof Number found) {
      double tolerance = found instanceof Float ? 1e-6 : found instanceof Double ? 1e-13 : 0;
      return tolerance == 0
          ? new BigDecimal(number.toString()).compareTo(new BigDecimal(found.toString())) == 0
          : Math.abs(number.doubleValue() - found.doubleValue())
              <= tolerance * Math.abs(number.doubleValue());
    }
    boolean isWrittenAsText =
        cell instanceof Instant
            || cell instanceof LocalDate
            || (cell instanceof Double number && !Double.isFinite(number));
    return Objects.equals(expected, isWrittenAsText ? cell.toString() : cell);
  }
}
