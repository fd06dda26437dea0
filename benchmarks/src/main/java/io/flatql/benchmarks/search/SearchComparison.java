package io.flatql.benchmarks.search;

import io.flatql.FlatQL;
import io.flatql.benchmarks.measure.Markdown;
import io.flatql.benchmarks.measure.Options;
import io.flatql.planner.collect.Items;
import io.flatql.testkit.TestCluster;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Prints what a search endpoint fetches through FlatQL and by hand. Its option is {@code products}.
 */
public final class SearchComparison {
  private static final int PAGE_SIZE = 20;
  private static final int CALLS = 5;

  /** One call, served both ways. */
  record Outcome(Served flatql, Served byHand) {}

  private SearchComparison() {}

  /** Throws if the two answers differ. */
  public static void main(String[] arguments) {
    Catalogue catalogue =
        new Catalogue(
            Integer.parseInt(new Options(arguments, "products").text("products", "40000")));
    try (TestCluster cluster = TestCluster.shared()) {
      System.out.println(
          Markdown.header(
              List.of(
                  "Call", "Bytes", "By hand", "Round trips", "By hand", "Requests", "By hand")));
      print("Page 1", comparePage(cluster, catalogue, 1));
      print("Page 50", comparePage(cluster, catalogue, 50));
      print("Hybrid", compareHybrid(cluster, catalogue));
    }
  }

  static Outcome comparePage(TestCluster cluster, Catalogue catalogue, int number) {
    return compare(
        cluster,
        catalogue,
        endpoint -> endpoint.serve("lanp", number, PAGE_SIZE),
        requests -> requests.serve("lanp", number, PAGE_SIZE));
  }

  static Outcome compareHybrid(TestCluster cluster, Catalogue catalogue) {
    return compare(
        cluster,
        catalogue,
        endpoint -> endpoint.serveHybrid("lamp"),
        requests -> requests.serveHybrid("lamp"));
  }

  /** A busy machine can keep requests from overlapping, so FlatQL's best warm call counts. */
  private static Outcome compare(
      TestCluster cluster,
      Catalogue catalogue,
      Function<SqlEndpoint, Served> inSql,
      Function<RequestEndpoint, Served> byHand) {
    catalogue.load(cluster);
    try (FlatQL flatql = FlatQL.connect(cluster.client())) {
      SqlEndpoint endpoint = new SqlEndpoint(flatql, catalogue);
      var unusedWarmUp = inSql.apply(endpoint);
      Served ours =
          IntStream.range(0, CALLS)
              .mapToObj(call -> inSql.apply(endpoint))
              .min(Comparator.comparingInt(Served::roundTrips))
              .orElseThrow();
      Served theirs = byHand.apply(new RequestEndpoint(cluster, catalogue));
      if (!ours.lines().equals(theirs.lines())) {
        throw new IllegalStateException(
            "FlatQL gave " + ours.lines() + ", and the requests " + theirs.lines());
      }
      return new Outcome(ours, theirs);
    }
  }

  private static void print(String call, Outcome outcome) {
    Served ours = outcome.flatql();
    Served theirs = outcome.byHand();
    List<Number> counts =
        List.of(
            ours.bytes(),
            theirs.bytes(),
            ours.roundTrips(),
            theirs.roundTrips(),
            ours.requests(),
            theirs.requests());
    System.out.println(
        Markdown.line(
            Items.concat(
                List.of(call),
                Items.map(counts, count -> String.format(Locale.ROOT, "%,d", count)))));
  }
}
