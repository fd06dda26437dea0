package io.flatql.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A fenced block of Java or SQL in a page.
 *
 * @param output the {@code text} block straight after it, which is what it must print; or null
 * @param testedIn the file named by a {@code <!-- tested in PATH -->} line before it; or null
 */
record Snippet(Path page, long line, String language, String code, String output, Path testedIn) {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?:^<!-- tested in (?<test>\\S+) -->\\s+)?"
              + "^(?<indent> *)```(?<language>java|sql)\\R(?<code>.*?)^ *```$"
              + "(?:\\s+^ *```text\\R(?<output>.*?)^ *```$)?",
          Pattern.MULTILINE | Pattern.DOTALL);

  /** The snippets of the README and of every page of the manual. */
  static List<Snippet> all() throws IOException {
    List<Snippet> snippets = new ArrayList<>(in(ROOT.resolve("README.md")));
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        snippets.addAll(in(page));
      }
    }
    return snippets;
  }

  private static List<Snippet> in(Path page) throws IOException {
    String text = Files.readString(page);
    List<Snippet> snippets = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(text); block.find(); ) {
      int indent = block.group("indent").length();
      String output = block.group("output");
      String test = block.group("test");
      snippets.add(
          new Snippet(
              page,
              text.substring(0, block.start("code")).lines().count(),
              block.group("language"),
              block.group("code").indent(-indent),
              output == null ? null : output.indent(-indent),
              test == null ? null : ROOT.resolve(test)));
    }
    return snippets;
  }

  @Override
  public String toString() {
    return page.getFileName() + ":" + line;
  }
}
