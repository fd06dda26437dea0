package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.ConcreteIndex;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Counts that guide a plan. They are taken outside the point in time, and remembered briefly. */
public final class CountEstimates {
  private static final String ROWS = "rows";
  private static final String ROW_BYTES = "bytes of a row";
  private static final String DISTINCT = "/aggregations/values/value";
  private static final int CARDINALITY_PRECISION = 500;
  private static final int SAMPLED_DOCUMENTS = 400_000;
  private static final int FEWEST_SAMPLED_OF_A_SHARD = 5_000;

  /** The hits that a sample aims for, and the most that {@code top_hits} returns by default. */
  private static final int SAMPLED_HITS = 48;

  private static final int MOST_SAMPLED_HITS = 100;
  private static final long MOST_SAMPLE_BYTES = 4 << 20;

  private final Searches searches;
  private final PlanningHints hints;

  public CountEstimates(Searches searches) {
    this.searches = searches;
    this.hints = searches.hints();
  }

  public LongSupplier rows(JsonNode query) {
    return count(
        ROWS, query, Searches.countBody(query), "/hits/total/value", PlanningHints.BRIEFLY);
  }

  public LongSupplier distinct(JsonNode query, String field) {
    return count(
        "values of " + field, query, distinctBody(query, field), DISTINCT, PlanningHints.BRIEFLY);
  }

  /** The same among the first documents of each shard, which changes slowly. */
  public LongSupplier distinctInSample(JsonNode query, String field) {
    int shards = searches.table().indices().stream().mapToInt(ConcreteIndex::shards).sum();
    ObjectNode body =
        distinctBody(query, field)
            .put(
                "terminate_after", Math.max(FEWEST_SAMPLED_OF_A_SHARD, SAMPLED_DOCUMENTS / shards));
    return count("sampled values of " + field, query, body, DISTINCT, PlanningHints.LONG);
  }

  /** The count, if it is known without asking. */
  public Optional<Long> knownRows(JsonNode query) {
    return hints.number(ROWS, query);
  }

  public void learnRows(JsonNode query, long rows) {
    hints.put(ROWS, query, rows, PlanningHints.BRIEFLY);
  }

  /**
   * The mean size of a hit in a random sample of the {@code rows} matches, or 0 if the sample
   * fails. The first documents of a scan say nothing of the later ones.
   */
  public LongSupplier bytesPerHit(JsonNode query, HitForm form, long rows) {
    ObjectNode hits = form.body(MOST_SAMPLED_HITS).without(List.of("query", "track_total_hits"));
    hits.putArray("sort").add("_doc");
    List<JsonNode> subject = List.of(query, hits);
    Optional<Long> known = hints.number(ROW_BYTES, subject);
    if (known.isPresent()) {
      return known::get;
    }
    ObjectNode body = Searches.countBody(query).put("track_total_hits", false);
    ObjectNode sample = body.putObject("aggs").putObject("sample");
    sample.putObject("random_sampler").put("probability", (double) SAMPLED_HITS / rows);
    sample.putObject("aggs").putObject("rows").set("top_hits", hits);
    Request request = form.prepare(searches.live(body)).withPurpose(RequestPurpose.SAMPLE);
    CompletableFuture<Reply> pending =
        searches.send("sample of sizes", request.shrinkable(MOST_SAMPLE_BYTES));
    return () -> {
      long bytes;
      try {
        Reply reply = searches.table().requests().await(pending);
        int count = reply.tree().at("/aggregations/sample/rows/hits/hits").size();
        bytes = count == 0 ? 0 : reply.byteCount() / count;
      } catch (ClusterException failure) {
        bytes = failure.droppedBytes() / SAMPLED_HITS;
      }
      hints.put(ROW_BYTES, subject, bytes, PlanningHints.BRIEFLY);
      return bytes;
    };
  }

  private static ObjectNode distinctBody(JsonNode query, String field) {
    ObjectNode body = Searches.countBody(query).put("track_total_hits", false);
    body.putObject("aggs")
        .putObject("values")
        .putObject("cardinality")
        .put("field", field)
        .put("precision_threshold", CARDINALITY_PRECISION);
    return body;
  }

  private LongSupplier count(
      String kind, JsonNode query, ObjectNode body, String answer, Duration lifetime) {
    Optional<Long> known = hints.number(kind, query);
    if (known.isPresent()) {
      return known::get;
    }
    Request request = searches.live(body).withPurpose(RequestPurpose.COUNT);
    CompletableFuture<Reply> pending =
        searches.send(
            "count of " + kind, body.has("aggs") ? request.shrinkable(MOST_SAMPLE_BYTES) : request);
    return () -> {
      long count;
      try {
        count = searches.awaitTree(pending).at(answer).asLong();
      } catch (ClusterException failure) {
        if (!body.has("aggs") || !failure.isTooLarge()) {
          throw failure;
        }
        // The cluster has no room to count the values, and there are no more than rows.
        count = rows(query).getAsLong();
      }

      hints.put(kind, query, count, lifetime);
      return count;
    };
  }
}
