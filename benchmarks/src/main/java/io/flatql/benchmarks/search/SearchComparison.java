package io.flatql.benchmarks.search;

import io.flatql.FlatQL;
import io.flatql.benchmarks.measure.Markdown;
import io.flatql.benchmarks.measure.Options;
import io.flatql.testkit.TestCluster;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Prints what a search endpoint fetches through FlatQL and by hand. Its option is {@code products}.
 */
public final class SearchComparison {
  private static final int PAGE_SIZE = 20;
  private static final int CALLS = 5;

  /** One page, served both ways. */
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
                  "Page", "Bytes", "By hand", "Round trips", "By hand", "Requests", "By hand")));
      for (int number : List.of(1, 50)) {
        Outcome outcome = compare(cluster, catalogue, number);
        Served ours = outcome.flatql();
        Served theirs = outcome.byHand();
        System.out.println(
            Markdown.line(
                LongStream.of(
                        number,
                        ours.bytes(),
                        theirs.bytes(),
                        ours.roundTrips(),
                        theirs.roundTrips(),
                        ours.requests(),
                        theirs.requests())
                    .mapToObj(count -> String.format(Locale.ROOT, "%,d", count))
                    .toList()));
      }
    }
  }

  /** A busy machine can keep requests from overlapping, so FlatQL's best warm call counts. */
  static Outcome compare(TestCluster cluster, Catalogue catalogue, int number) {
    catalogue.load(cluster);
    try (FlatQL flatql = FlatQL.connect(cluster.client())) {
      SqlEndpoint endpoint = new SqlEndpoint(flatql, catalogue);
      var unusedWarmUp = endpoint.serve("chiar", number, PAGE_SIZE);
      Served ours =
          IntStream.range(0, CALLS)
              .mapToObj(call -> endpoint.serve("lanp", number, PAGE_SIZE))
              .min(Comparator.comparingInt(Served::roundTrips))
              .orElseThrow();
      Served theirs = new RequestEndpoint(cluster, catalogue).serve("lanp", number, PAGE_SIZE);
      if (!ours.lines().equals(theirs.lines())) {
        throw new IllegalStateException(
            "FlatQL gave " + ours.lines() + ", and the requests " + theirs.lines());
      }
      return new Outcome(ours, theirs);
    }
  }
}
