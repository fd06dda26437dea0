package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private static final MathContext FRACTION_DIGITS = new MathContext(6);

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
    List<?> actual =
        (List<?>) comparable(flatql.query(sql).rows().stream().map(Row::values).toList());
    List<?> expected = (List<?>) comparable(JSON.convertValue(query.get("rows"), List.class));
    if (query.path("ordered").asBoolean()) {
      assertThat(actual).as("%s", sql).isEqualTo(expected);
    } else {
      assertThat(new ArrayList<Object>(actual))
          .as("%s", sql)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  /** Whole numbers exactly, fractions to the precision of a FLOAT, and times as text. */
  private static Object comparable(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(CaseFilesTest::comparable).toList();
    }
    if (value instanceof Map<?, ?> struct) {
      Map<Object, Object> members = new HashMap<>();
      struct.forEach((name, member) -> members.put(name, comparable(member)));
      return members;
    }
    if (value instanceof Double number && !Double.isFinite(number)) {
      return number.toString();
    }
    if (value instanceof Number number) {
      BigDecimal decimal = new BigDecimal(number.toString()).stripTrailingZeros();
      return decimal.scale() <= 0 ? decimal : decimal.round(FRACTION_DIGITS).stripTrailingZeros();
    }
    return value instanceof Instant || value instanceof LocalDate ? value.toString() : value;
  }
}
