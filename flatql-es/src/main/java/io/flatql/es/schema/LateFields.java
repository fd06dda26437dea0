package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.Origin;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Finds fields that were mapped only after documents had been written with them, which an index
 * that does not map new fields allows. Such documents have the value in {@code _source} alone, and
 * are the oldest of those that the index has no value for.
 */
final class LateFields {
  private static final int MOST_DOCUMENTS = 2_000;
  private static final int FIELDS_PER_SEARCH = 100;

  private final TableSchema schema;
  private final Requests requests;

  LateFields(TableSchema schema, Requests requests) {
    this.schema = schema;
    this.requests = requests;
  }

  /** The fields behind these columns that could be late in the index, and were not looked at. */
  List<String> unchecked(ConcreteIndex index, Collection<String> columns) {
    if (!index.mapping().keepsUnindexedFields() || index.isMock()) {
      return List.of();
    }
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(index.mapping().field(column)))
        .filter(field -> field.origin() == Origin.SOURCE && field.type().canBeList())
        .filter(field -> field.isIndexed() || field.hasDocValues())
        .map(MappedField::root)
        .filter(field -> !schema.notes(index).checkedForLateness().contains(field))
        .distinct()
        .toList();
  }

  /** Notes which of the columns' fields are late in these indices. */
  void check(List<ConcreteIndex> indices, Collection<String> columns) {
    List<Runnable> pending = new ArrayList<>();
    for (ConcreteIndex index : indices) {
      List<String> fields = unchecked(index, columns);
      for (int from = 0; from < fields.size(); from += FIELDS_PER_SEARCH) {
        List<String> some = fields.subList(from, Math.min(fields.size(), from + FIELDS_PER_SEARCH));
        CompletableFuture<Reply> reply = requests.send(search(index, some));
        pending.add(() -> note(schema.notes(index), some, requests.await(reply).tree()));
      }
    }
    pending.forEach(Runnable::run);
  }

  private Request search(ConcreteIndex index, List<String> fields) {
    ObjectNode body =
        Dsl.object()
            .put("size", Math.min(MOST_DOCUMENTS, index.maxResultWindow()))
            .put("track_total_hits", false)
            .put("_source", false);
    body.putArray("sort").add("_seq_no");
    fields.forEach(body.putArray("fields")::add);
    // A role may grant an alias and not the indices behind it.
    ObjectNode bool = body.putObject("query").putObject("bool").put("minimum_should_match", 1);
    bool.set("filter", Dsl.inIndices(List.of(index.name()), 1));
    bool.putArray("should")
        .addAll(Items.map(fields, (String field) -> Dsl.named(field, lacking(field))));
    return Request.to(Api.SEARCH, schema.target())
        .withParameter("filter_path", "hits.hits.fields,hits.hits.matched_queries")
        .withParameter("allow_partial_search_results", false)
        .withBody(body);
  }

  private static JsonNode lacking(String field) {
    return Dsl.not(Dsl.or(Dsl.exists(field), Dsl.ignored(field)));
  }

  private static void note(IndexNotes notes, List<String> fields, JsonNode reply) {
    for (JsonNode hit : reply.at("/hits/hits")) {
      for (JsonNode lacking : hit.path("matched_queries")) {
        if (hit.path("fields").has(lacking.asText())) {
          notes.lateFields().add(lacking.asText());
        }
      }
    }
    notes.checkedForLateness().addAll(fields);
  }
}
