package io.flatql.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.FlatQL;
import io.flatql.QueryResult;
import io.flatql.cli.Main;
import io.flatql.cli.session.Script;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/**
 * Starts a node and loads generated data. It then prints three joins with the requests that they
 * sent, or opens the console.
 */
public final class Demo {
  private static final int PRINTED_EXAMPLES = 3;

  private Demo() {}

  /**
   * Runs the demo. With {@code -Dflatql.demo.ui=true}, it serves the console until it is stopped.
   */
  public static void main(String[] arguments) throws IOException {
    System.out.println("Starting Elasticsearch. The first run also downloads it.");
    TestCluster cluster = TestCluster.shared();
    DemoData.load(cluster);
    if (Boolean.getBoolean("flatql.demo.ui")) {
      Main.main(new String[] {"ui", "--url", cluster.url().toString(), examples()});
    } else {
      printJoins(FlatQL.connect(cluster.client()));
      // The shared client's threads would keep the JVM alive; exiting also stops the node.
      System.exit(0);
    }
  }

  private static void printJoins(FlatQL flatql) throws IOException {
    for (Script.Statement example :
        Script.of(examples()).statements().subList(0, PRINTED_EXAMPLES)) {
      String sql = example.text().strip();
      QueryResult result = flatql.query(sql);
      System.out.printf("%n%s%n%s%n%n%s%n%n%s", "=".repeat(100), sql, result, result.explain());
    }
  }

  private static String examples() throws IOException {
    try (InputStream text =
        Objects.requireNonNull(Demo.class.getResourceAsStream("examples.sql"))) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }
}
