package io.flatql.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.FlatQL;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs every {@code java} and {@code sql} block of the README and the manual on a real node, which
 * holds the documents of {@code indices.json}. A block that needs more than that, such as Spark,
 * says which test holds its text.
 */
class DocumentationTest {
  @BeforeAll
  static void loadIndices() throws IOException {
    try (InputStream indices = DocumentationTest.class.getResourceAsStream("/indices.json")) {
      for (Map.Entry<String, JsonNode> index : new ObjectMapper().readTree(indices).properties()) {
        // An index that needs mappings is an object, with its documents beside them.
        JsonNode value = index.getValue();
        JsonNode documents =
            value instanceof ObjectNode definition ? definition.remove("documents") : value;
        TestCluster.shared()
            .createIndex(index.getKey(), value.isObject() ? value.toString() : "{}");
        TestCluster.shared().load(index.getKey(), documents);
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("io.flatql.docs.Snippet#all")
  void runs(Snippet snippet, @TempDir Path folder) throws Exception {
    if (snippet.testedIn() != null) {
      assertThat(Files.readString(snippet.testedIn())).containsIgnoringWhitespaces(snippet.code());
      return;
    }
    String printed =
        snippet.language().equals("java")
            ? JavaSnippets.run(snippet.code(), TestCluster.shared(), folder)
            : runSql(snippet.code());
    if (snippet.output() != null) {
      assertThat(printed.strip()).isEqualToNormalizingNewlines(snippet.output().strip());
    }
  }

  /** Each statement's result as a table. A semicolon at the end of a line ends a statement. */
  private static String runSql(String statements) {
    FlatQL flatql = FlatQL.connect(TestCluster.shared().client());
    return Stream.of(statements.split("(?m);[ \\t]*(--.*)?$"))
        .filter(statement -> !statement.isBlank())
        .map(statement -> flatql.query(statement).toString())
        .collect(Collectors.joining("\n"));
  }
}
