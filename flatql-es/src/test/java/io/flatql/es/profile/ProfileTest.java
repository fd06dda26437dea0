package io.flatql.es.profile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
  private final ClusterProfile profile = new ClusterProfile();

  @ParameterizedTest
  @CsvSource({
    "standard,        8536000, true,  true,  false, ALL",
    "logsdb,          8536000, true,  true,  false, ALL",
    "time_series,     8536000, true,  true,  false, ALL_BUT_METRICS",
    "standard,        9111000, true,  true,  true,  ALL",
    "logsdb,          9111000, true,  false, true,  ALL_BUT_SORT_FIELDS",
    "time_series,     9111000, true,  false, true,  ONLY_TEXT",
    "logsdb_columnar, 9111000, false, false, true,  ONLY_TEXT"
  })
  void defaultsFollowTheModeAndTheCreationVersion(
      String mode,
      String created,
      boolean hasNumbers,
      boolean hasCheapRanges,
      boolean omitsVectors,
      DefaultIndexing indexing) {
    IndexProfile index =
        new IndexProfile(Map.of("index.mode", mode, "index.version.created", created));

    assertThat(index.hasSequenceNumbers()).isEqualTo(hasNumbers);
    assertThat(index.hasCheapSequenceRanges()).isEqualTo(hasCheapRanges);
    assertThat(index.omitsVectors()).isEqualTo(omitsVectors);
    assertThat(index.defaultIndexing()).isEqualTo(indexing);
  }

  @Test
  void remembersTheBucketLimit() {
    profile.learnFrom(
        failure(
            "too_many_buckets_exception",
            "Trying to create too many buckets. Must be less than or equal to: [100] but was [101]"));

    assertThat(profile.maxBuckets()).isEqualTo(100);
  }

  @Test
  void remembersNothingOfOneStatementsFault() {
    var before = profile.capabilities();

    assertThat(profile.learnFrom(failure("too_many_clauses", "maxClauseCount")))
        .containsExactly(Capability.RICH_QUERIES);
    assertThat(profile.learnFrom(failure("parsing_exception", "unknown query [wildcrad]")))
        .isEmpty();
    assertThat(profile.capabilities()).isEqualTo(before);
  }

  @Test
  void probesOnlyAServerThatHidesItsVersionAndOnlyOnce() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.createIndex("t", "{}");
    try (Requests requests = ClusterClient.of(mock.client()).open()) {
      profile.learnFrom(
          List.of(new IndexProfile(Map.of("index.version.created", "8536000"))), "t", requests);
      assertThat(mock.requests()).isEmpty();

      profile.learnFrom(List.of(new IndexProfile(Map.of())), "t", requests);
      assertThat(profile.capabilities())
          .contains(Capability.FILTERS, Capability.STRING_RANGES)
          .doesNotContain(
              Capability.SORTS,
              Capability.AGGREGATIONS,
              Capability.DOC_VALUES,
              Capability.ESQL,
              Capability.EXPENSIVE_QUERIES,
              Capability.RICH_QUERIES,
              Capability.RUNTIME_FIELDS);

      mock.clearRequests();
      profile.learnFrom(List.of(new IndexProfile(Map.of())), "t", requests);
      assertThat(mock.requests()).isEmpty();
    }
  }

  private static ClusterException failure(String type, String reason) {
    return ClusterException.of(
        400, JsonNodeFactory.instance.objectNode().put("type", type).put("reason", reason), "t");
  }
}
