package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Requests, sent beside a statement's first search, that show whether a cached schema may be out of
 * date. A small table is described again; of a large one only what the statement names is asked.
 */
final class SchemaCheck {
  /** Up to this many fields in all, the cluster can look through the mappings quickly. */
  private static final int MOST_FIELDS_TO_FILTER = 20_000;

  private record Probe(CompletableFuture<Reply> reply, Predicate<Reply> agrees) {}

  private final TableSchema schema;
  private final Requests requests;
  private final List<Probe> probes = new ArrayList<>();

  SchemaCheck(TableSchema schema, Requests requests) {
    this.schema = schema;
    this.requests = requests;
  }

  /** Checks everything. */
  void sendWhole() {
    send(SchemaLoader.about(Api.GET_INDEX, schema.target()), schema::isDescribedBy);
  }

  /**
   * Checks the indices, and the columns of those names.
   *
   * @param names the most important first
   * @param listsAll whether a new field would be a new column of the result
   */
  void sendFor(Collection<String> names, boolean listsAll) {
    sendForIndices();
    Set<String> fields = new LinkedHashSet<>();
    for (String name : names) {
      fields.add(name);
      for (MappedField field : schema.fields(name)) {
        fields.add(
            field.type() == FieldType.NESTED || field.type() == FieldType.OBJECT
                ? field.root() + ".*"
                : field.root());
      }
    }
    List<String> lists = SchemaLoader.inShortLists(fields);
    if (!lists.isEmpty()) {
      Request request = SchemaLoader.about(Api.FIELD_MAPPING, schema.target());
      send(request.withSubject(lists.get(0)), reply -> hasSameFields(reply.tree()));
    }
    if (listsAll || lists.size() > 1) {
      send(
          SchemaLoader.about(Api.FIELD_CAPABILITIES, schema.target())
              .withParameter("fields", "*")
              .withParameter("filters", "-metadata,-parent,-multifield")
              .withParameter("include_unmapped", true)
              .withParameter("filter_path", "fields.*.*.type,fields.*.unmapped.indices"),
          reply -> hasSameColumns(reply.tree().path("fields")));
    }
  }

  /** Waits for the replies. False means that the schema must be loaded again to be sure. */
  boolean passes() {
    try {
      return probes.stream().allMatch(probe -> probe.agrees.test(requests.await(probe.reply)));
    } catch (ClusterException e) {
      return false;
    }
  }

  private void sendForIndices() {
    long fields =
        schema.indices().stream().mapToLong(index -> index.mapping().definitions().size()).sum();
    boolean withExtras = fields <= MOST_FIELDS_TO_FILTER;
    String filter = IndexVersion.SETTINGS_FILTER + "," + IndexVersion.EXTRAS_FILTER;
    send(
        SchemaLoader.about(withExtras ? Api.GET_INDEX : Api.SETTINGS, schema.target())
            .withParameter("filter_path", filter),
        reply -> hasSameIndices(reply.tree(), withExtras));
  }

  private void send(Request request, Predicate<Reply> agrees) {
    probes.add(new Probe(requests.send(request.withPurpose(RequestPurpose.SCHEMA_CHECK)), agrees));
  }

  private boolean hasSameIndices(JsonNode indices, boolean withExtras) {
    for (Map.Entry<String, IndexVersion> known : schema.versions().entrySet()) {
      JsonNode index = indices.path(known.getKey());
      if (!known.getValue().settings().equals(IndexVersion.settingsOf(index))
          || (withExtras && !known.getValue().extras().equals(IndexVersion.extrasOf(index)))) {
        return false;
      }
    }
    return indices.size() == schema.versions().size();
  }

  /** A mapping can gain or change a field, but never lose one. */
  private boolean hasSameFields(JsonNode indices) {
    for (ConcreteIndex index : schema.indices()) {
      Map<String, JsonNode> definitions = index.mapping().definitions();
      for (JsonNode field : indices.path(index.name()).path("mappings")) {
        String name = field.path("full_name").asText();
        JsonNode known = definitions.get(name);
        for (JsonNode definition : field.path("mapping")) {
          boolean isSame =
              known == null
                  ? name.startsWith("_") || isPartOfLeaf(index.mapping(), name)
                  : known.equals(SchemaCheck::compareAsText, definition);
          if (!isSame) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private boolean hasSameColumns(JsonNode fields) {
    Map<IndexMapping, Long> uses =
        schema.indices().stream()
            .collect(Collectors.groupingBy(ConcreteIndex::mapping, Collectors.counting()));
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      String name = field.getKey();
      long lacking = 0;
      for (Map.Entry<IndexMapping, Long> use : uses.entrySet()) {
        IndexMapping mapping = use.getKey();
        boolean isKnown =
            mapping.definitions().containsKey(name)
                || mapping.listed().containsKey(name)
                || isPartOfLeaf(mapping, name);
        lacking += isKnown ? 0 : use.getValue();
      }
      if (lacking > field.getValue().path("unmapped").path("indices").size()) {
        return false;
      }
    }
    return true;
  }

  /** Whether the name is that of a multi-field, or of something that a known field keeps inside. */
  private static boolean isPartOfLeaf(IndexMapping mapping, String name) {
    int end = Math.max(name.lastIndexOf('.'), name.lastIndexOf('#'));
    if (end <= 0) {
      return false;
    }
    JsonNode parent = mapping.definitions().get(name.substring(0, end));
    return parent == null
        ? isPartOfLeaf(mapping, name.substring(0, end))
        : !parent.has("properties");
  }

  /** The two endpoints do not give a number the same width. */
  private static int compareAsText(JsonNode left, JsonNode right) {
    return left.asText().compareTo(right.asText());
  }
}
