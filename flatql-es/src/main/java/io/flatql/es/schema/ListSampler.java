package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Format;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.Origin;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks through a few documents of a table's indices for fields with several values. A sample that
 * fails is done without: every read notices such a field too.
 */
final class ListSampler {
  private static final int DOCUMENTS_PER_INDEX = 128;
  private static final int INDICES_AT_ONCE = 16;
  private static final long MOST_BYTES = 2 << 20;

  /** Once so many documents have been seen, they stand for the remaining indices too. */
  private static final int ENOUGH_DOCUMENTS = 1000;

  private record Search(ConcreteIndex index, ObjectNode body, CompletableFuture<Reply> reply) {}

  private final TableSchema schema;
  private final Requests requests;
  private final Set<Capability> capabilities;

  ListSampler(TableSchema schema, Requests requests, Set<Capability> capabilities) {
    this.capabilities = capabilities;
    this.schema = schema;
    this.requests = requests;
  }

  List<ConcreteIndex> unsampled(List<ConcreteIndex> indices) {
    return indices.stream()
        .filter(index -> !schema.notes(index).isSampled(schema.version(index)))
        .toList();
  }

  /** Starts to ask which indices a time filter leaves. The supplier waits for them. */
  Supplier<List<ConcreteIndex>> indicesWithin(@Nullable JsonNode timeFilter) {
    if (timeFilter == null || schema.indices().size() == 1) {
      return schema::indices;
    }
    CompletableFuture<Reply> reply =
        requests.send(
            SchemaLoader.about(Api.FIELD_CAPABILITIES, schema.target())
                .withParameter("fields", "_index")
                .withBody(JsonNodeFactory.instance.objectNode().set("index_filter", timeFilter)));
    return () -> {
      Set<String> left = new HashSet<>();
      try {
        requests.await(reply).tree().path("indices").forEach(name -> left.add(name.asText()));
      } catch (ClusterException e) {
        return schema.indices();
      }
      return schema.indices().stream().filter(index -> left.contains(index.name())).toList();
    };
  }

  void sample(List<ConcreteIndex> indices) {
    LiftedLimits liftedLimits =
        new LiftedLimits(
            schema, requests, capabilities.contains(Capability.AGGREGATIONS) ? indices : List.of());
    int rounds = (indices.size() + INDICES_AT_ONCE - 1) / INDICES_AT_ONCE;
    int documents = 0;
    for (int round = 0; round < rounds && documents < ENOUGH_DOCUMENTS; round++) {
      List<Search> searches = new ArrayList<>();
      for (int i = indices.size() - 1 - round; i >= 0; i -= rounds) {
        ConcreteIndex index = indices.get(i);
        bodies(index).forEach(body -> searches.add(send(index, body)));
      }
      for (Search search : searches) {
        documents += read(search);
      }
    }
    liftedLimits.finish();
    // A table that is still empty has shown nothing.
    if (documents > 0 || unsampled(schema.indices()).size() < schema.indices().size()) {
      indices.forEach(index -> schema.notes(index).markSampled(schema.version(index)));
    }
  }

  /** One search for {@code _source}, and one for the fields that are kept elsewhere. */
  private List<ObjectNode> bodies(ConcreteIndex index) {
    ObjectNode elsewhere = page(index).put("_source", false);
    int plain = elsewhere.size();
    for (MappedField field : index.mapping().listed().values()) {
      if (!field.type().canBeList()
          || field.origin().isInSource()
          || !capabilities.contains(Capability.DOC_VALUES)) {
        continue;
      }
      if (field.origin() != Origin.NOT_IN_SOURCE) {
        elsewhere.withArrayProperty("fields").add(field.name());
      } else if (field.isStored()) {
        elsewhere.withArrayProperty("stored_fields").add(field.name());
      } else if (field.hasDocValues()
          && elsewhere.path("docvalue_fields").size() < index.maxDocValueFields()) {
        elsewhere.withArrayProperty("docvalue_fields").add(field.name());
      }
    }
    return elsewhere.size() > plain ? List.of(page(index), elsewhere) : List.of(page(index));
  }

  private static ObjectNode page(ConcreteIndex index) {
    ObjectNode page = JsonNodeFactory.instance.objectNode();
    page.put("size", Math.min(DOCUMENTS_PER_INDEX, index.maxResultWindow()));
    if (index.maxResultWindow() < DOCUMENTS_PER_INDEX) {
      page.putArray("sort").add("_doc");
    }
    return page.put("track_total_hits", false);
  }

  private Search send(ConcreteIndex index, ObjectNode body) {
    // A role may grant an alias and not the indices behind it.
    String target = body.has("query") ? schema.target() : index.name();
    long mostBytes = body.path("size").asInt() > 1 ? MOST_BYTES : Long.MAX_VALUE;
    Request request = Request.to(Api.SEARCH, target).withFormat(Format.SMILE).shrinkable(mostBytes);
    return new Search(
        index, body, requests.send(request.withBody(body).withPurpose(RequestPurpose.SAMPLE)));
  }

  /** Notes the lists in a search's pages, and returns how many documents they had. */
  private int read(Search first) {
    Search search = first;
    ConcreteIndex index = first.index;
    int documents = 0;
    while (true) {
      JsonNode hits;
      try {
        hits = requests.await(search.reply).tree().path("hits").path("hits");
      } catch (ClusterException e) {
        int size = search.body.path("size").asInt();
        if (e.isTooLarge() && size > 1) {
          long fewer = size * MOST_BYTES / Math.max(e.droppedBytes(), 2 * MOST_BYTES) / 2;
          search = send(index, search.body.put("size", Math.max(1, fewer)));
          continue;
        }
        if (e.code() != ErrorCode.ACCESS_DENIED || search.body.has("query")) {
          return documents;
        }
        search = send(index, search.body.set("query", Dsl.inIndices(List.of(index.name()), 1)));
        continue;
      }
      new SampleInspector(index.mapping(), schema.notes(index)).inspect(hits);
      documents += hits.size();
      JsonNode last = hits.path(index.maxResultWindow() - 1).path("sort");
      if (documents >= DOCUMENTS_PER_INDEX || last.isMissingNode()) {
        return documents;
      }
      search = send(index, search.body.set("search_after", last));
    }
  }
}
