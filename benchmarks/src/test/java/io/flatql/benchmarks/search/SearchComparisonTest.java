package io.flatql.benchmarks.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.TestCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchComparisonTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void theEndpointFetchesAtMostTwiceTheBytesInOneMoreRoundTrip(int page) {
    SearchComparison.Outcome outcome =
        SearchComparison.comparePage(TestCluster.shared(), new Catalogue(3_000), page);

    assertThat(outcome.flatql().bytes()).isLessThanOrEqualTo(2 * outcome.byHand().bytes());
    assertThat(outcome.flatql().roundTrips())
        .isLessThanOrEqualTo(outcome.byHand().roundTrips() + 1);
  }
}
