package io.flatql.docs;

import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.FlatQL;
import io.flatql.testkit.TestCluster;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/**
 * Runs a snippet as the body of a method that has {@code client}, {@code flatql} and {@code
 * password}. Its host becomes the test cluster, and its files go to a temporary folder.
 */
final class JavaSnippets {
  private static final Pattern EXAMPLE_HOST =
      Pattern.compile("es\\.example\\.com:9200(\\?ssl=true)?");
  private static final Pattern OTHER_HOST = Pattern.compile("://(?!es\\.example\\.com:9200)");
  private static final String TEMPLATE =
      """
      import co.elastic.clients.elasticsearch.ElasticsearchClient;
      import co.elastic.clients.elasticsearch._types.query_dsl.Query;
      import io.flatql.*;
      import io.flatql.export.*;
      import io.flatql.jdbc.*;
      import io.flatql.testkit.*;
      import io.flatql.testkit.mock.*;
      import java.io.*;
      import java.nio.file.*;
      import java.sql.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.stream.*;
      import org.springframework.jdbc.core.JdbcTemplate;
      %s
      public class Example {
        public static void run(ElasticsearchClient client, FlatQL flatql, Path folder_, PrintStream out_)
            throws Exception {
          String password = "unused";
      %s
        }
      }""";

  private JavaSnippets() {}

  /** What the snippet prints. */
  static String run(String code, TestCluster cluster, Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Example.java"), sourceOf(code, cluster));
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                messages,
                messages,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString());
    assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();

    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (URLClassLoader loader =
            new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, JavaSnippets.class.getClassLoader());
        FlatQL flatql = FlatQL.connect(cluster.client())) {
      loader
          .loadClass("Example")
          .getMethod("run", ElasticsearchClient.class, FlatQL.class, Path.class, PrintStream.class)
          .invoke(
              null,
              cluster.client(),
              flatql,
              folder,
              new PrintStream(printed, true, StandardCharsets.UTF_8));
    }
    return printed.toString(StandardCharsets.UTF_8);
  }

  private static String sourceOf(String code, TestCluster cluster) {
    assertThat(code)
        .as("the only host that a snippet may name is es.example.com:9200")
        .doesNotContainPattern(OTHER_HOST);
    URI node = cluster.url();
    Map<Boolean, String> isImport =
        EXAMPLE_HOST
            .matcher(code)
            .replaceAll(node.getHost() + ":" + node.getPort())
            .replace("Path.of(", "Path.of(folder_.toString(), ")
            .replace("System.out", "out_")
            .lines()
            .collect(
                Collectors.partitioningBy(
                    line -> line.startsWith("import "), Collectors.joining("\n")));
    return TEMPLATE.formatted(isImport.get(true), isImport.get(false));
  }
}
