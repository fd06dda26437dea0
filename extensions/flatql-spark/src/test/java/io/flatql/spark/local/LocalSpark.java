package io.flatql.spark.local;

import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A driver and two executors with one core each. They see Spark's own jars, from the folder in the
 * property {@code spark.home}, and those that are submitted. A command that fails throws {@link
 * IllegalStateException} with Spark's stack trace.
 */
public final class LocalSpark implements AutoCloseable {
  /** By name, since this JVM need not have the Spark classes that it uses. */
  private static final String DRIVER = "io.flatql.spark.local.Driver";

  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.invoke",
          "java.net",
          "java.nio",
          "java.util",
          "sun.nio.ch",
          "sun.util.calendar");

  private final Process driver;
  private final ObjectOutputStream commands;
  private final ObjectInputStream replies;

  /** Starts Spark. Its logs, the event log included, and its scratch files go under the folder. */
  public LocalSpark(Path folder, List<Path> jars) throws IOException {
    Path home = folder.resolve("home");
    Files.createDirectories(home);
    Files.createSymbolicLink(
        home.resolve("jars"), Path.of(System.getProperty("spark.home"), "jars").toAbsolutePath());
    ProcessBuilder builder =
        new ProcessBuilder(submit(home, jars))
            .directory(folder.toFile())
            .redirectError(folder.resolve("driver.log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                folder.resolve("scratch").toString(),
                "JAVA_HOME",
                System.getProperty("java.home")));
    driver = builder.start();
    commands = new ObjectOutputStream(driver.getOutputStream());
    replies = new ObjectInputStream(driver.getInputStream());
  }

  /** Makes a view of {@code spark.read().format(format).options(options).load()}. */
  public void load(String view, String format, Map<String, String> options) {
    run(new Command.Load(view, format, options));
  }

  /** The rows of a query, with bars between their cells. */
  public List<String> collect(String sql) {
    return collect(sql, 1);
  }

  /** The rows that collecting one data frame so many times gives. */
  public List<String> collect(String sql, int times) {
    return run(new Command.Collect(sql, times));
  }

  /** The names and types of a view's columns. */
  public String describe(String view) {
    return run(new Command.Describe(view)).get(0);
  }

  public void save(String sql, String format, Path folder) {
    run(new Command.Save(sql, format, folder.toString()));
  }

  /** Runs the example in the manual. */
  public void runDailyJob(String url, String apiKey, String sql, Path folder) {
    run(new Command.DailyJob(url, apiKey, sql, folder.toString()));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    List<ProcessHandle> executors = driver.descendants().toList();
    try {
      commands.close();
      driver.waitFor(1, TimeUnit.MINUTES);
    } finally {
      driver.destroyForcibly();
      executors.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private List<String> run(Command command) {
    try {
      commands.writeObject(command);
      commands.flush();
      Object reply = replies.readObject();
      if (reply instanceof List<?> lines) {
        return lines.stream().map(String.class::cast).toList();
      }
      throw new IllegalStateException(reply.toString());
    } catch (IOException failure) {
      throw new UncheckedIOException("The driver has ended: see driver.log", failure);
    } catch (ClassNotFoundException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static List<String> submit(Path home, List<Path> jars) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    String classPath =
        home.resolve("jars") + File.separator + "*" + File.pathSeparator + ownClasses();
    command.addAll(List.of("-Xmx1g", "-cp", classPath, "org.apache.spark.deploy.SparkSubmit"));
    command.addAll(List.of("--master", "local-cluster[2,1,1024]", "--class", DRIVER));
    command.addAll(
        List.of("--jars", jars.stream().map(Path::toString).collect(Collectors.joining(","))));
    Stream.of(
            "spark.ui.enabled=false",
            "spark.sql.session.timeZone=UTC",
            "spark.sql.shuffle.partitions=2",
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.executor.extraClassPath=" + ownClasses(),
            "spark.eventLog.enabled=true",
            "spark.eventLog.compress=false",
            "spark.eventLog.dir=" + home)
        .forEach(setting -> command.addAll(List.of("--conf", setting)));
    command.add("spark-internal");
    return command;
  }

  private static Path ownClasses() {
    try {
      return Path.of(LocalSpark.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
