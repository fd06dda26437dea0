package io.flatql.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.planner.error.QueryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the files in {@code src/test/resources/sql}. Blocks are separated by empty lines, and lines
 * that start with {@code #} are comments. A block is {@code CREATE TABLE name AS query}, or a
 * query, a line {@code ----} and its rows, or a query, a line {@code ---- ERROR_CODE} and a part of
 * the message. Rows are compared in order if the query's last clause is an ORDER BY.
 */
class SqlFilesTest {
  private static final Pattern CREATE =
      Pattern.compile("CREATE TABLE (\\w+) AS\\s(.*)", Pattern.DOTALL);
  private static final Pattern CASE =
      Pattern.compile("(.*?)\\n---- ?(\\w*)\\n?(.*)", Pattern.DOTALL);
  private static final Pattern ORDERED = Pattern.compile("(?i)ORDER BY([^()]|\\([^()]*\\))*$");

  @TestFactory
  List<DynamicTest> everyStatementGivesItsRows() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/sql"))) {
      for (Path file : files.sorted().toList()) {
        List<InMemorySql> engines =
            List.of(
                new InMemorySql(4096, true), new InMemorySql(2, true), new InMemorySql(3, false));
        for (String block :
            Files.readString(file).replaceAll("(?m)^#.*\\n", "").strip().split("\\n\\n+")) {
          String name = file.getFileName() + ": " + block.lines().findFirst().orElseThrow();
          tests.add(
              DynamicTest.dynamicTest(name, () -> engines.forEach(engine -> check(engine, block))));
        }
      }
    }
    return tests;
  }

  private static void check(InMemorySql engine, String block) {
    Matcher create = CREATE.matcher(block);
    if (create.matches()) {
      engine.createTable(create.group(1), create.group(2));
      return;
    }
    Matcher parts = CASE.matcher(block);
    assertThat(parts.matches()).as("a block with a ---- line").isTrue();
    String sql = parts.group(1);
    List<String> expected = parts.group(3).lines().toList();
    if (!parts.group(2).isEmpty()) {
      assertThatThrownBy(() -> engine.rows(sql))
          .isInstanceOfSatisfying(
              QueryException.class,
              failure -> assertThat(failure.code()).hasToString(parts.group(2)))
          .hasMessageContaining(parts.group(3));
    } else if (ORDERED.matcher(sql).find()) {
      assertThat(engine.rows(sql)).containsExactlyElementsOf(expected);
    } else {
      assertThat(engine.rows(sql)).containsExactlyInAnyOrderElementsOf(expected);
    }
    assertThat(engine.bytesHeld()).isZero();
  }
}
