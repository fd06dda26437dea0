package io.flatql.benchmarks.measure;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The arguments of a benchmark: {@code name=value}, or a name alone. */
public final class Options {
  private final Map<String, String> values = new HashMap<>();

  /** Refuses an argument that has none of the names. */
  public Options(String[] arguments, String... names) {
    for (String argument : arguments) {
      String[] pair = argument.split("=", 2);
      if (!List.of(names).contains(pair[0])) {
        throw new IllegalArgumentException(
            "Expected one of " + List.of(names) + ", not " + argument);
      }
      values.put(pair[0], pair[pair.length - 1]);
    }
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public String text(String name, String otherwise) {
    return values.getOrDefault(name, otherwise);
  }

  public int number(String name, int otherwise) {
    return Integer.parseInt(text(name, String.valueOf(otherwise)));
  }
}
