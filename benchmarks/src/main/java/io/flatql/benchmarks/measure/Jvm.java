package io.flatql.benchmarks.measure;

import io.flatql.planner.collect.Items;
import java.nio.file.Path;
import java.util.List;

/** Starts another JVM on the class path of this one. */
public final class Jvm {
  private Jvm() {}

  /** Takes the JVM's flags, the main class and its arguments. */
  public static ProcessBuilder with(List<String> arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
        Items.concat(List.of(java, "-cp", System.getProperty("java.class.path")), arguments));
  }
}
