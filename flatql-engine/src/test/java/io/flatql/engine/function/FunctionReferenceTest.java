package io.flatql.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.operator.aggregate.AggregateFunctions;
import io.flatql.engine.operator.window.WindowFunctions;
import io.flatql.planner.collect.Items;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/functions.md what the declarations say. {@code -Dflatql.test.rewrite} rewrites it. */
class FunctionReferenceTest {
  private static final String GENERATED =
      "<!-- The rest is generated from the declarations by FunctionReferenceTest. -->";

  @Test
  void theReferenceIsCurrent() throws IOException {
    Path page = projectFolder().resolve("docs/functions.md");
    String expected = introduction() + sections();
    if (System.getProperty("flatql.test.rewrite") != null) {
      Files.writeString(page, expected);
    }
    assertThat(Files.readString(page))
        .as("docs/functions.md is stale; run this test with -Dflatql.test.rewrite")
        .isEqualToNormalizingNewlines(expected);
  }

  /** The part of the page that is written by hand. */
  private static String introduction() throws IOException {
    String page = Files.readString(projectFolder().resolve("docs/functions.md"));
    return page.substring(0, page.indexOf(GENERATED) + GENERATED.length()) + "\n";
  }

  private static String sections() {
    Map<String, List<? extends Declaration<?>>> sections = new TreeMap<>();
    FunctionRegistry.standard()
        .groups()
        .forEach(group -> sections.put(group.title(), group.declarations()));
    sections.put("Aggregate functions", AggregateFunctions.declarations());
    sections.put("Window functions", WindowFunctions.declarations());
    StringBuilder text = new StringBuilder();
    sections.forEach(
        (title, declarations) -> {
          text.append("\n## ").append(title).append("\n\n");
          text.append("| Function | Signatures | Result |\n|---|---|---|\n");
          declarations.forEach(declaration -> text.append(row(declaration)));
        });
    return text.toString();
  }

  private static String row(Declaration<?> declaration) {
    String names = "**`" + declaration.name() + "`**";
    if (!declaration.aliases().isEmpty()) {
      names += "<br>" + code(declaration.aliases(), ", ");
    }
    List<String> signatures =
        Items.map(declaration.signatures(), line -> line.substring(declaration.name().length()));
    return Stream.of(names, code(signatures, "<br>"), declaration.help())
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String code(List<String> items, String separator) {
    return Items.join(Items.map(items, item -> "`" + item + "`"), separator);
  }

  private static Path projectFolder() {
    Path folder = Path.of("").toAbsolutePath();
    return Files.isDirectory(folder.resolve("docs")) ? folder : folder.resolve("..");
  }
}
