package io.flatql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, in a JVM that has only SQLLine beside it, against a node with TLS. */
@EnabledIfSystemProperty(named = "flatql.driver.jar", matches = ".+")
class DriverJarIT {
  private static TestCluster cluster;
  private static String url;
  private static String[] credentials;

  @BeforeAll
  static void start() {
    cluster = TestCluster.builder().secure().start();
    cluster.load("numbers", IntStream.range(0, 30_000).mapToObj(n -> Map.of("n", n)).toList());
    url = "jdbc:flatql:" + cluster.url();
    credentials = cluster.credentials().orElseThrow().split(":", 2);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void sqlLineQueriesOverTls(@TempDir Path folder) throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            !columns numbers
            SELECT {fn UCASE('total')} AS label, sum(length(md5(n::VARCHAR))) AS digits FROM numbers;
            """);
    Path printed = folder.resolve("printed");
    Process sqlLine =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath(),
                "sqlline.SqlLine",
                "-u",
                url + "?caCertificate=" + cluster.certificate().orElseThrow(),
                "-n",
                credentials[0],
                "-p",
                credentials[1],
                "--outputformat=csv",
                "--run=" + script,
                "--historyfile=" + folder.resolve("history"))
            .redirectErrorStream(true)
            .redirectOutput(printed.toFile())
            .start();
    try {
      sqlLine.getOutputStream().close();
      assertThat(sqlLine.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      sqlLine.destroy();
    }

    assertThat(url).contains("https:");
    assertThat(Files.readString(printed))
        .contains("'numbers','n','-5','BIGINT'", "'TOTAL','960000'")
        .doesNotContain("Error", "Exception", "SLF4J");
    assertThat(sqlLine.exitValue()).isZero();
  }

  @Test
  void aCertificateThatIsNotTrustedIsAFailureToConnect() {
    assertThatThrownBy(() -> DriverManager.getConnection(url, credentials[0], credentials[1]))
        .isInstanceOfSatisfying(
            SQLException.class, failure -> assertThat(failure.getSQLState()).startsWith("08"));
  }

  private static String classPath() {
    Stream<String> sqlLine =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry -> new File(entry).getName().matches("(sqlline|jline|jansi|jna).*\\.jar"));
    return Stream.concat(sqlLine, Stream.of(System.getProperty("flatql.driver.jar")))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
