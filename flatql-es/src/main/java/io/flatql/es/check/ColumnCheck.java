package io.flatql.es.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.catalog.IndexVersion;
import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.collect.Items;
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
 * Checks a table that is too large to describe again. It asks for the indices with their settings,
 * aliases, runtime fields and options, and for the mappings of only the columns in use.
 */
final class ColumnCheck implements SchemaCheck {
  /** Up to this many fields in all, the cluster can look through the mappings quickly. */
  private static final int MOST_CHEAP_FIELDS = 20_000;

  private record Probe(CompletableFuture<Reply> reply, Predicate<JsonNode> agrees) {}

  private final TableSchema schema;
  private final CheckSender sender;
  private final boolean isCostly;
  private final List<Probe> probes = new ArrayList<>();

  /** Sends the requests. */
  ColumnCheck(TableSchema schema, ColumnUse use, CheckSender sender) {
    this.schema = schema;
    this.sender = sender;
    this.isCostly =
        schema.indices().stream().mapToLong(index -> index.mapping().definitions().size()).sum()
            > MOST_CHEAP_FIELDS;
    send(
        SchemaLoader.about(Api.GET_INDEX, schema.target())
            .withParameter("filter_path", IndexVersion.outlineFilter(schema.expression())),
        this::hasSameIndices);
    // The columns that only a star lists fill what room is left. No condition or key uses them.
    int listsOfNamed = SchemaLoader.inShortLists(fieldsOf(use.named())).size();
    List<String> lists =
        SchemaLoader.inShortLists(fieldsOf(Items.concat(use.named(), use.listed())));
    for (String names : lists.subList(0, Math.min(lists.size(), Math.max(1, listsOfNamed)))) {
      send(
          SchemaLoader.about(Api.FIELD_MAPPING, schema.target()).withSubject(names),
          this::hasSameFields);
    }
    if (use.hasStar()) {
      send(
          SchemaLoader.about(Api.FIELD_CAPABILITIES, schema.target())
              .withParameter("fields", "*")
              .withParameter("filters", "-metadata,-parent,-multifield")
              .withParameter("include_unmapped", true)
              .withParameter("filter_path", "fields.*.*.type,fields.*.unmapped.indices"),
          reply -> hasSameColumns(reply.path("fields")));
    }
  }

  @Override
  public boolean passes() {
    return probes.stream()
        .allMatch(
            probe -> sender.await(probe.reply).map(Reply::tree).filter(probe.agrees).isPresent());
  }

  private void send(Request request, Predicate<JsonNode> agrees) {
    probes.add(new Probe(sender.send(request, isCostly), agrees));
  }

  /** The names and patterns of the fields that make up those columns, in their order. */
  private Set<String> fieldsOf(Collection<String> columns) {
    Set<String> fields = new LinkedHashSet<>();
    for (String column : columns) {
      fields.add(column);
      for (MappedField field : schema.fields(column)) {
        fields.add(
            field.type() == FieldType.NESTED || field.type() == FieldType.OBJECT
                ? field.root() + ".*"
                : field.root());
      }
    }
    return fields;
  }

  private boolean hasSameIndices(JsonNode indices) {
    return indices.size() == schema.versions().size()
        && schema.versions().entrySet().stream()
            .allMatch(
                known ->
                    known
                        .getValue()
                        .hasOutlineOf(
                            IndexVersion.of(indices.path(known.getKey()), schema.expression())));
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
                  : known.equals(ColumnCheck::compareAsText, definition);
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
