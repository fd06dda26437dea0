package io.flatql.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One Elasticsearch process, with its configuration, data and logs in a folder of its own. */
final class LocalNode {
  /** Our end of its input closes however this JVM ends, even by a signal that runs no hook. */
  private static final String RUN_UNTIL_INPUT_CLOSES =
      "exec 3<&0; (read -r line <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$0\" </dev/null 3<&-";

  private final Path home;
  private final Path javaHome;
  private final Path folder;
  private volatile @Nullable Process process;

  LocalNode(Path home, Path javaHome, Path folder) throws IOException {
    this.javaHome = javaHome;
    this.home = home;
    this.folder = folder;
    for (String name : List.of("config", "logs", "tmp")) {
      Files.createDirectories(folder.resolve(name));
    }
  }

  Path configuration() {
    return folder.resolve("config");
  }

  void configure(Map<String, Object> settings) throws IOException {
    List<String> lines = new ArrayList<>();
    settings.forEach((name, value) -> lines.add(name + ": " + value));
    lines.add("path.data: '" + folder.resolve("data") + "'");
    lines.add("path.logs: '" + folder.resolve("logs") + "'");
    lines.add("node.portsfile: true");
    Files.write(configuration().resolve("elasticsearch.yml"), lines);

    Path defaults = home.resolve("config");
    Files.copy(defaults.resolve("log4j2.properties"), configuration().resolve("log4j2.properties"));
    // Nothing may be written to the installation, which other nodes share.
    Files.write(
        configuration().resolve("jvm.options"),
        Files.readAllLines(defaults.resolve("jvm.options")).stream()
            .filter(option -> !option.contains("-Xlog") && !option.contains("HeapDump"))
            .toList());
  }

  void start(int heapMegabytes) throws IOException {
    List<String> command = new ArrayList<>(Host.asNodeUser());
    command.addAll(environment());
    command.add(
        "ES_JAVA_OPTS=-Xms%1$dm -Xmx%1$dm -XX:-AlwaysPreTouch %2$s"
            .formatted(heapMegabytes, System.getProperty("flatql.test.nodeOptions", "")));
    command.addAll(
        List.of("sh", "-c", RUN_UNTIL_INPUT_CLOSES, home.resolve("bin/elasticsearch").toString()));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output().toFile())
            .start();
  }

  boolean isListening() {
    return Files.exists(folder.resolve("logs/http.ports"));
  }

  void checkAlive() {
    Process started = process;
    if (started == null || !started.isAlive()) {
      throw new IllegalStateException("Elasticsearch stopped while starting:\n" + lastOutput());
    }
  }

  /** Its data is thrown away, so there is nothing to shut down in order. */
  void kill() {
    Process started = process;
    if (started == null || !started.isAlive()) {
      return;
    }
    List<ProcessHandle> children = started.descendants().toList();
    children.forEach(ProcessHandle::destroyForcibly);
    started.destroyForcibly().onExit().join();
  }

  String lastOutput() {
    return Host.tail(output());
  }

  private Path output() {
    return folder.resolve("output.log");
  }

  private List<String> environment() {
    return List.of(
        "env",
        "JAVA_HOME=",
        "JAVA_TOOL_OPTIONS=",
        "HOME=" + folder.resolve("tmp"),
        "ES_TMPDIR=" + folder.resolve("tmp"),
        "ES_PATH_CONF=" + configuration(),
        "ES_JAVA_HOME=" + javaHome);
  }
}
