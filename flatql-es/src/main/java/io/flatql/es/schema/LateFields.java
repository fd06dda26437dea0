package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.Origin;
import io.flatql.es.pushdown.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Finds fields that were mapped only after documents had been written with them, which an index
 * that does not map new fields allows. Such documents have the value in {@code _source} alone. They
 * are looked for among the oldest that the index has no value for and, if those are many, among the
 * last before its first value.
 */
final class LateFields {
  private static final int MOST_DOCUMENTS = 1_000;
  private static final int FIELDS_PER_SEARCH = 100;
  private static final String SEQUENCE_NUMBER = "_seq_no";

  private final TableSchema schema;
  private final Requests requests;
  private final boolean asksNested;

  LateFields(TableSchema schema, Requests requests, Set<Capability> capabilities) {
    this.asksNested = capabilities.contains(Capability.EXPENSIVE_QUERIES);
    this.schema = schema;
    this.requests = requests;
  }

  /** The fields behind these columns that could be late in the index, and were not looked at. */
  List<MappedField> unchecked(ConcreteIndex index, Collection<String> columns) {
    if (!index.mapping().mayHaveLateFields() || index.isMock()) {
      return List.of();
    }
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(index.mapping().field(column)))
        .filter(
            field -> field.origin() == Origin.SOURCE && (field.isIndexed() || field.hasDocValues()))
        .filter(
            field -> field.type().canBeList() || (asksNested && field.type() == FieldType.NESTED))
        .filter(field -> !schema.notes(index).checkedForLateness().contains(field.root()))
        .distinct()
        .toList();
  }

  /** Notes which of the columns' fields are late in these indices. */
  void check(List<ConcreteIndex> indices, Collection<String> columns) {
    List<Runnable> pending = new ArrayList<>();
    for (ConcreteIndex index : indices) {
      List<MappedField> fields = unchecked(index, columns);
      for (int from = 0; from < fields.size(); from += FIELDS_PER_SEARCH) {
        List<MappedField> some =
            fields.subList(from, Math.min(fields.size(), from + FIELDS_PER_SEARCH));
        CompletableFuture<Reply> oldest = sendForLacking(index, some, Dsl.ALL, "asc");
        pending.add(() -> finish(index, some, oldest));
      }
    }
    pending.forEach(Runnable::run);
  }

  private void finish(
      ConcreteIndex index, List<MappedField> fields, CompletableFuture<Reply> oldest) {
    if (note(index, oldest) == pageSize(index)) {
      List<CompletableFuture<Reply>> firsts =
          Items.map(fields, (MappedField field) -> send(index, indexed(field), search(1, "asc")));
      List<CompletableFuture<Reply>> before = new ArrayList<>();
      for (MappedField field : fields) {
        long first = hits(firsts.get(before.size())).at("/0/sort/0").asLong(Long.MAX_VALUE);
        before.add(sendForLacking(index, List.of(field), Dsl.sequenceNumbers(0, first), "desc"));
      }
      before.forEach(reply -> note(index, reply));
    }
    schema.notes(index).checkedForLateness().addAll(Items.map(fields, MappedField::root));
  }

  private CompletableFuture<Reply> sendForLacking(
      ConcreteIndex index, List<MappedField> fields, JsonNode among, String order) {
    ObjectNode body = search(pageSize(index), order);
    List<JsonNode> lacking = new ArrayList<>();
    for (MappedField field : fields) {
      body.withArrayProperty("fields")
          .add(field.root() + (field.type() == FieldType.NESTED ? ".*" : ""));
      lacking.add(Dsl.named(field.root(), Dsl.not(indexed(field))));
    }
    return send(index, Dsl.and(among, Dsl.or(lacking)), body);
  }

  private CompletableFuture<Reply> send(ConcreteIndex index, JsonNode query, ObjectNode body) {
    // A role may grant an alias and not the indices behind it.
    body.set("query", Dsl.and(Dsl.inIndices(List.of(index.name()), 1), query));
    return requests.send(
        Request.to(Api.SEARCH, schema.target())
            .withParameter(
                "filter_path", "hits.hits.sort,hits.hits.fields,hits.hits.matched_queries")
            .withParameter("allow_partial_search_results", false)
            .withBody(body));
  }

  /** Notes the fields that a hit has and the index lacks, and returns the number of hits. */
  private int note(ConcreteIndex index, CompletableFuture<Reply> reply) {
    JsonNode hits = hits(reply);
    for (JsonNode hit : hits) {
      for (JsonNode lacking : hit.path("matched_queries")) {
        if (hit.path("fields").has(lacking.asText())) {
          schema.notes(index).lateFields().add(lacking.asText());
        }
      }
    }
    return hits.size();
  }

  private JsonNode hits(CompletableFuture<Reply> reply) {
    return requests.await(reply).tree().at("/hits/hits");
  }

  private static ObjectNode search(int size, String order) {
    ObjectNode body =
        Dsl.object().put("size", size).put("track_total_hits", false).put("_source", false);
    body.putArray("sort").addObject().put(SEQUENCE_NUMBER, order);
    return body;
  }

  private static JsonNode indexed(MappedField field) {
    return field.type() == FieldType.NESTED
        ? Dsl.nested(field.root(), Dsl.ALL)
        : Dsl.or(Dsl.exists(field.root()), Dsl.ignored(field.root()));
  }

  private static int pageSize(ConcreteIndex index) {
    return Math.min(MOST_DOCUMENTS, index.maxResultWindow());
  }
}
