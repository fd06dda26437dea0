package io.flatql.planner.parser;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Reads the example files, whose lines are {@code input ==> expected}. */
final class Examples {
  record Example(String input, String expected) {}

  private Examples() {}

  static List<Example> expressions() {
    return read("expressions.txt");
  }

  static List<Example> statements() {
    return read("statements.txt");
  }

  static List<Example> refusals() {
    return read("refusals.txt");
  }

  private static List<Example> read(String file) {
    try (InputStream stream = Objects.requireNonNull(Examples.class.getResourceAsStream(file))) {
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" +==> +", 2))
          .map(sides -> new Example(sides[0], sides[1]))
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
