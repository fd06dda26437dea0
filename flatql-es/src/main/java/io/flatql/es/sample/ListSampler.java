package io.flatql.es.sample;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.client.SearchReplies;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.error.ErrorCode;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks through a few documents of a table's indices for fields with several values. One search
 * takes some from each shard. A statement does without a sample that fails, since every read
 * notices such a field too.
 */
public final class ListSampler {
  private static final int FEWEST_DOCUMENTS = 128;
  private static final int MOST_DOCUMENTS = 512;

  /** Past so many shards, an even choice of the indices stands for the others. */
  private static final int MOST_SHARDS = 128;

  private static final long MOST_BYTES_PER_DOCUMENT = 16 << 10;

  private final TableSchema schema;
  private final Requests requests;
  private final ClusterProfile profile;
  private List<Sample> prefetched = List.of();

  public ListSampler(TableSchema schema, Requests requests, ClusterProfile profile) {
    this.schema = schema;
    this.requests = requests;
    this.profile = profile;
  }

  List<ConcreteIndex> unsampled(List<ConcreteIndex> indices) {
    return indices.stream()
        .filter(index -> !schema.notes(index).isSampled(schema.version(index)))
        .toList();
  }

  /**
   * Starts to sample a table of one index, which no time filter can spare, so that the samples of a
   * statement's tables overlap.
   */
  public void prefetch() {
    if (schema.indices().size() == 1 && !unsampled(schema.indices()).isEmpty()) {
      prefetched = start(schema.indices());
    }
  }

  void sample(List<ConcreteIndex> indices) {
    if (indices.isEmpty()) {
      return;
    }
    List<Sample> samples = prefetched.isEmpty() ? start(indices) : prefetched;
    prefetched = List.of();
    finish(samples, indices);
  }

  private List<Sample> start(List<ConcreteIndex> indices) {
    List<ConcreteIndex> chosen = evenChoice(indices);
    List<Sample> samples = new ArrayList<>(List.of(new Sample(chosen, Dsl.object())));
    Map<ObjectNode, List<ConcreteIndex>> byFields = new LinkedHashMap<>();
    chosen.forEach(
        index ->
            byFields.computeIfAbsent(outsideSource(index), key -> new ArrayList<>()).add(index));
    byFields.forEach(
        (fields, alike) -> {
          if (!fields.isEmpty()) {
            samples.add(new Sample(alike, fields.deepCopy().put("_source", false)));
          }
        });
    return samples;
  }

  private void finish(List<Sample> samples, List<ConcreteIndex> indices) {
    boolean isWhole = true;
    for (Sample sample : samples) {
      isWhole &= sample.read();
    }
    // A table that is still empty has shown nothing.
    boolean hasShown =
        samples.get(0).documents > 0
            || unsampled(schema.indices()).size() < schema.indices().size();
    if (isWhole && hasShown) {
      indices.forEach(index -> schema.notes(index).markSampled(schema.version(index)));
    }
  }

  /** Counts from the last index, which is usually the newest. */
  private static List<ConcreteIndex> evenChoice(List<ConcreteIndex> indices) {
    int step = 1 + (new IndexGroup(indices).shards() - 1) / MOST_SHARDS;
    return IntStream.iterate(indices.size() - 1, i -> i >= 0, i -> i - step)
        .mapToObj(indices::get)
        .toList();
  }

  /** The options of a search that fetch the fields which {@code _source} does not hold. */
  private ObjectNode outsideSource(ConcreteIndex index) {
    ObjectNode options = Dsl.object();
    for (MappedField field : index.mapping().listed().values()) {
      if (!field.type().canBeList()
          || field.origin().isInSource()
          || !profile.can(Capability.DOC_VALUES)) {
        continue;
      }
      if (field.origin() != ValueOrigin.NOT_IN_SOURCE) {
        options.withArrayProperty("fields").add(field.name());
      } else if (field.isStored()) {
        options.withArrayProperty("stored_fields").add(field.name());
      } else if (field.hasDocValues()
          && options.path("docvalue_fields").size() < index.maxDocValueFields()) {
        options.withArrayProperty("docvalue_fields").add(field.name());
      }
    }
    return options;
  }

  /** The searches for one sample of some indices. It is usually one, which is sent at once. */
  private final class Sample {
    private final IndexGroup group;
    private final ObjectNode options;
    private final long mostBytes;
    private int size;
    private boolean isSpread;
    private boolean namesIndices;
    private @Nullable JsonNode after;
    private int documents;
    private CompletableFuture<Reply> reply;

    Sample(List<ConcreteIndex> indices, ObjectNode options) {
      this.group = new IndexGroup(indices);
      this.options = options;
      this.size = Math.min(MOST_DOCUMENTS, FEWEST_DOCUMENTS * indices.size());
      this.mostBytes = size * MOST_BYTES_PER_DOCUMENT;
      // A server too simple for aggregations may not stop each shard early either.
      this.isSpread = indices.size() > 1 && profile.can(Capability.AGGREGATIONS);
      this.namesIndices = SchemaLoader.inShortLists(group.names()).size() == 1;
      this.reply = send();
    }

    /** Notes what the documents show. Returns false if it is worth trying again another time. */
    boolean read() {
      while (true) {
        try {
          if (!inspect(SearchReplies.requireWhole(requests.await(reply).tree(), schema.target()))) {
            return true;
          }
        } catch (ClusterException e) {
          if (e.isTooLarge() && size > 1) {
            size =
                (int) Math.max(1, size * mostBytes / Math.max(e.droppedBytes(), 2 * mostBytes) / 2);
          } else if (e.code() == ErrorCode.ACCESS_DENIED && namesIndices) {
            // A role may grant an alias and not the indices behind it.
            namesIndices = false;
          } else {
            return e.status() == HttpURLConnection.HTTP_BAD_REQUEST;
          }
        }
        reply = send();
      }
    }

    /** Returns whether the sample needs another search. */
    private boolean inspect(JsonNode page) {
      JsonNode hits = page.at("/hits/hits");
      Map<String, ArrayNode> byIndex = new HashMap<>();
      for (JsonNode hit : hits) {
        byIndex
            .computeIfAbsent(
                hit.path("_index").asText(), key -> JsonNodeFactory.instance.arrayNode())
            .add(hit);
      }
      for (ConcreteIndex index : group.indices()) {
        if (byIndex.containsKey(index.name())) {
          new SampleInspector(index.mapping(), schema.notes(index))
              .inspect(byIndex.get(index.name()));
        }
      }
      documents += hits.size();
      if (documents >= Math.min(size, FEWEST_DOCUMENTS)) {
        return false;
      }
      if (isSpread) {
        // Most shards are nearly empty, so the others must give more.
        isSpread = false;
        return page.path("terminated_early").asBoolean() || hits.size() == window();
      }
      after = hits.path(window() - 1).get("sort");
      return after != null;
    }

    /** Every index that a search names checks its size, even one that the query leaves out. */
    private int window() {
      return (namesIndices ? group : new IndexGroup(schema.indices()))
          .least(ConcreteIndex::maxResultWindow);
    }

    private CompletableFuture<Reply> send() {
      int pageSize = Math.min(size, window());
      ObjectNode body = options.deepCopy().put("size", pageSize).put("track_total_hits", false);
      if (isSpread) {
        body.put("terminate_after", Math.max(1, pageSize / group.shards()));
      } else if (pageSize < Math.min(size, FEWEST_DOCUMENTS)) {
        body.putArray("sort").add("_doc");
      }
      if (after != null) {
        body.set("search_after", after);
      }
      if (!namesIndices) {
        body.set("query", Dsl.inIndices(group.names(), group.least(ConcreteIndex::maxTermsCount)));
      }
      return requests.send(
          Request.to(Api.SEARCH, namesIndices ? String.join(",", group.names()) : schema.target())
              .withFormat(ReplyFormat.SMILE)
              .shrinkable(size > 1 ? mostBytes : Long.MAX_VALUE)
              .withPurpose(RequestPurpose.SAMPLE)
              .withBody(body));
    }
  }
}
