package io.flatql.es.schema;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/**
 * Finds the indices in which a field once had an {@code ignore_above}. The mapping shows no trace
 * of it, but the documents written under it still lack their long values in the index.
 */
final class LiftedLimits {
  private final TableSchema schema;
  private final Requests requests;
  private final List<ConcreteIndex> indices;
  private final ObjectNode body = JsonNodeFactory.instance.objectNode();
  private final List<CompletableFuture<Reply>> replies = new ArrayList<>();

  /** Starts to look in those indices of the table. */
  LiftedLimits(TableSchema schema, Requests requests, List<ConcreteIndex> indices) {
    this.schema = schema;
    this.requests = requests;
    this.indices = indices;
    Set<String> fields = new TreeSet<>();
    indices.stream()
        .map(ConcreteIndex::mapping)
        .distinct()
        .forEach(mapping -> fields.addAll(unlimitedFields(mapping)));
    if (fields.isEmpty()) {
      return;
    }
    IndexGroup group = new IndexGroup(indices);
    body.put("size", 0).put("track_total_hits", false);
    body.set("query", Dsl.ignoredAny(fields, group.least(ConcreteIndex::maxTermsCount)));
    body.withObject("/aggs/indices/terms")
        .put("field", "_index")
        .put("size", schema.indices().size());
    SchemaLoader.inShortLists(group.names()).forEach(names -> replies.add(send(names)));
  }

  /** The fields that could have a limit and have none. */
  private static Set<String> unlimitedFields(IndexMapping mapping) {
    Set<String> names = new HashSet<>();
    addUnlimited(mapping.listed().values(), names);
    return names;
  }

  /** Waits for the replies, and notes what they show. */
  void finish() {
    // A role may grant an alias and not the indices behind it.
    if (!replies.stream().allMatch(this::note)) {
      note(send(schema.target()));
    }
  }

  private boolean note(CompletableFuture<Reply> reply) {
    try {
      Set<String> found =
          new HashSet<>(
              requests.await(reply).tree().at("/aggregations/indices").findValuesAsText("key"));
      indices.stream()
          .filter(index -> found.contains(index.name()))
          .forEach(index -> schema.notes(index).markLimitLifted());
      return true;
    } catch (ClusterException e) {
      return false;
    }
  }

  private CompletableFuture<Reply> send(String target) {
    return requests.send(
        Request.to(Api.SEARCH, target).withPurpose(RequestPurpose.SAMPLE).withBody(body));
  }

  private static void addUnlimited(Collection<MappedField> fields, Set<String> names) {
    for (MappedField field : fields) {
      if (field.canIgnoreLongValues() && field.ignoreAbove() == MappedField.NO_LIMIT) {
        names.add(field.name());
      }
      addUnlimited(field.subFields(), names);
      addUnlimited(field.members().values(), names);
    }
  }
}
