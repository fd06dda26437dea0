package io.flatql.es.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns the {@code mappings} object of one index into its fields. */
final class MappingParser {

  private final JsonNode mappings;
  private final MappingSettings settings;
  private final SourceFilter sourceFilter;
  private final Map<MappedField, MappedField> known;
  private final Map<String, JsonNode> definitions = new HashMap<>();

  private final Map<String, IndexMapping.PlainObject> objects = new HashMap<>();

  /** The fields that copy their values to each {@code copy_to} target. */
  private final Map<String, List<String>> copySources = new HashMap<>();

  MappingParser(JsonNode mappings, MappingSettings settings, Map<MappedField, MappedField> known) {
    this.known = known;
    this.mappings = mappings;
    this.settings = settings;
    JsonNode source = mappings.path("_source");
    this.sourceFilter =
        new SourceFilter(strings(source.path("includes")), strings(source.path("excludes")));
  }

  IndexMapping parse() {
    findCopySources(mappings, "");
    Map<String, MappedField> listed = fields(mappings, "");
    Map<String, MappedField> unlisted = new HashMap<>();
    for (MappedField field : listed.values()) {
      field.subFields().forEach(subField -> unlisted.put(subField.name(), field));
    }
    addRuntimeFields(mappings.path("runtime"), "", listed);
    resolveAliases(listed, unlisted, "");
    addShortNames(listed);
    unlisted.put(
        IndexMapping.SOURCE,
        MappedField.composite(IndexMapping.SOURCE, FieldType.DOCUMENT, documentOrigin(), Map.of()));
    return new IndexMapping(
        mappings,
        settings,
        sourceFilter,
        Collections.unmodifiableMap(listed),
        Collections.unmodifiableMap(unlisted),
        Collections.unmodifiableMap(definitions),
        Collections.unmodifiableMap(objects),
        declaredLists(),
        mappings.path("_data_stream_timestamp").path("enabled").asBoolean(false),
        lateRisk());
  }

  private IndexMapping.LateRisk lateRisk() {
    if (!option("lateFields").asBoolean(true)) {
      return IndexMapping.LateRisk.DENIED;
    }
    boolean setsDynamic = mappings.findValues("dynamic").stream().anyMatch(JsonNode::isValueNode);
    return setsDynamic || !copySources.isEmpty()
        ? IndexMapping.LateRisk.LIKELY
        : IndexMapping.LateRisk.UNLIKELY;
  }

  /** What has been found or declared of a field, or of a field that it is part of. */
  private LateDocuments lateDocuments(String name) {
    JsonNode declared = option("lateFields");
    if (!declared.asBoolean(true)) {
      return LateDocuments.NONE;
    }
    LateDocuments late = declared.asBoolean(false) ? LateDocuments.DECLARED : LateDocuments.NONE;
    for (Map.Entry<String, LateDocuments> found : settings.lateDocuments().entrySet()) {
      if (name.equals(found.getKey())) {
        late = late.union(found.getValue());
      } else if (name.startsWith(found.getKey() + ".")) {
        late = late.union(found.getValue().inherited());
      }
    }
    return late;
  }

  /** One of FlatQL's options in {@code _meta}, in either spelling. */
  private JsonNode option(String name) {
    JsonNode meta = mappings.path("_meta");
    return meta.has("flatql." + name)
        ? meta.path("flatql." + name)
        : meta.path("flatql").path(name);
  }

  /** The leaves of a document or a nested object, by their names after the prefix. */
  private Map<String, MappedField> fields(JsonNode object, String prefix) {
    Map<String, MappedField> fields = new TreeMap<>(CodePoints.ORDER);
    List<MappedField> leaves = new ArrayList<>();
    addLeaves(object, prefix, !prefix.isEmpty(), leaves);
    leaves.forEach(leaf -> fields.put(leaf.name().substring(prefix.length()), leaf));
    return fields;
  }

  private void addLeaves(
      JsonNode object, String prefix, boolean isNested, List<MappedField> leaves) {
    for (Map.Entry<String, JsonNode> property : object.path("properties").properties()) {
      String name = prefix + property.getKey();
      JsonNode definition = property.getValue();
      String type = definition.path("type").asText("object");
      boolean isEnabled = definition.path("enabled").asBoolean(true);
      if (isEnabled && (type.equals("object") || type.equals("passthrough"))) {
        if (!isNested) {
          objects.put(name, new IndexMapping.PlainObject(definition, origin(name, type)));
        }
        addLeaves(definition, name + ".", isNested, leaves);
        continue;
      }
      ValueOrigin origin = origin(name, type);
      if (origin == ValueOrigin.SYNTHETIC_SOURCE && !isNested && isPrintedCoarsely(definition)) {
        origin = ValueOrigin.NOT_IN_SOURCE;
      }
      if (lateDocuments(name).has(LateDocuments.Fault.COERCED)) {
        // Only doc values tell the strings that were coerced from those that are ignored.
        origin = ValueOrigin.NOT_IN_SOURCE;
      }
      MappedField field = known.computeIfAbsent(field(name, definition, origin), first -> first);
      definitions.put(field.name(), field.definition());
      if (type.equals("join")) {
        leaves.add(field.part("name", FieldType.JOIN_NAME, field.origin()));
        leaves.add(field.part("parent", FieldType.JOIN_PARENT, field.origin()));
      } else {
        leaves.add(field);
      }
    }
  }

  private MappedField field(String name, JsonNode definition, ValueOrigin origin) {
    FieldType type = FieldType.named(definition.path("type").asText());
    LateDocuments late = lateDocuments(name);
    Map<String, MappedField> members = Map.of();
    if (type == FieldType.NESTED) {
      members = fields(definition, name + ".");
      resolveAliases(members, Map.of(), name + ".");
      if (members.isEmpty() || !definition.path("enabled").asBoolean(true)) {
        type = FieldType.OTHER;
        members = Map.of();
      }
    }
    boolean isEmptied =
        type == FieldType.NESTED
            && members.values().stream().noneMatch(member -> member.origin().isInSource());
    List<MappedField> subFields = new ArrayList<>();
    for (Map.Entry<String, JsonNode> subField : definition.path("fields").properties()) {
      String subName = name + "." + subField.getKey();
      if (!mappings.path("runtime").has(subName)) {
        subFields.add(field(subName, subField.getValue(), origin));
      }
    }
    return new MappedField(
        name,
        name,
        type,
        definition,
        isEmptied ? ValueOrigin.NOT_IN_SOURCE : origin,
        settings.defaults(),
        late,
        List.copyOf(subFields),
        members);
  }

  private static void resolveAliases(
      Map<String, MappedField> fields, Map<String, MappedField> multiFields, String prefix) {
    for (Map.Entry<String, MappedField> entry : List.copyOf(fields.entrySet())) {
      MappedField alias = entry.getValue();
      if (alias.mappingType().equals("alias")) {
        String path = alias.definition().path("path").asText().substring(prefix.length());
        MappedField target = fields.getOrDefault(path, multiFields.get(path));
        fields.put(entry.getKey(), target == null ? alias : target);
      }
    }
  }

  /** A runtime field hides a mapped field of the same name. */
  private void addRuntimeFields(JsonNode runtime, String prefix, Map<String, MappedField> fields) {
    for (Map.Entry<String, JsonNode> entry : runtime.properties()) {
      String name = prefix + entry.getKey();
      if (entry.getValue().path("type").asText().equals("composite")) {
        addRuntimeFields(entry.getValue().path("fields"), name + ".", fields);
      } else {
        fields.put(name, field(name, entry.getValue(), ValueOrigin.RUNTIME));
      }
    }
  }

  /** Each leaf of a passthrough object is an alias at the root, unless its name is taken. */
  private void addShortNames(Map<String, MappedField> fields) {
    List<Map.Entry<String, JsonNode>> highestFirst =
        objects.entrySet().stream()
            .map(object -> Map.entry(object.getKey(), object.getValue().definition()))
            .filter(object -> object.getValue().path("type").asText().equals("passthrough"))
            .sorted(
                Comparator.comparingLong(object -> -object.getValue().path("priority").asLong()))
            .toList();
    for (Map.Entry<String, JsonNode> object : highestFirst) {
      for (Map.Entry<String, JsonNode> leaf : object.getValue().path("properties").properties()) {
        MappedField field = fields.get(object.getKey() + "." + leaf.getKey());
        if (field != null) {
          fields.putIfAbsent(leaf.getKey(), field);
        }
      }
    }
  }

  private void findCopySources(JsonNode object, String prefix) {
    for (Map.Entry<String, JsonNode> property : object.path("properties").properties()) {
      String name = prefix + property.getKey();
      for (String target : strings(property.getValue().path("copy_to"))) {
        copySources.computeIfAbsent(target, key -> new ArrayList<>()).add(name);
      }
      findCopySources(property.getValue(), name + ".");
    }
  }

  /** Where vectors are left out of {@code _source}, a search must ask to have them put back. */
  private ValueOrigin documentOrigin() {
    boolean lacksVectors =
        settings.omitsVectors()
            && definitions.values().stream()
                .anyMatch(field -> isVector(field.path("type").asText()));
    return lacksVectors && sourceOrigin().isInSource()
        ? ValueOrigin.SYNTHETIC_SOURCE
        : sourceOrigin();
  }

  private static boolean isVector(String type) {
    return type.endsWith("_vector");
  }

  private ValueOrigin sourceOrigin() {
    JsonNode source = mappings.path("_source");
    String mode = source.path("mode").asText(settings.sourceMode());
    if (!source.path("enabled").asBoolean(true) || mode.equals("disabled")) {
      return ValueOrigin.NOT_IN_SOURCE;
    }
    return mode.equals("synthetic") ? ValueOrigin.SYNTHETIC_SOURCE : ValueOrigin.SOURCE;
  }

  private ValueOrigin origin(String name, String type) {
    ValueOrigin source = sourceOrigin();
    // The fields option rebuilds a copy_to target from what _source has of its sources.
    if (source == ValueOrigin.NOT_IN_SOURCE
        || !sourceFilter.keeps(name)
        || !copySources.getOrDefault(name, List.of()).stream().allMatch(sourceFilter::keeps)) {
      return ValueOrigin.NOT_IN_SOURCE;
    }
    if (copySources.containsKey(name) || (settings.omitsVectors() && isVector(type))) {
      return ValueOrigin.GATHERED;
    }
    return source;
  }

  /**
   * A synthetic source prints a date in its first format, which may be coarser than what it parsed.
   */
  private static boolean isPrintedCoarsely(JsonNode definition) {
    String format = definition.path("format").asText();
    FieldType type = FieldType.named(definition.path("type").asText());
    boolean isNanos = type == FieldType.DATE_NANOS;
    return type.isDate()
        && (isNanos ? !format.isEmpty() : format.contains("||"))
        && !format.startsWith("strict_date_optional_time" + (isNanos ? "_nanos" : ""))
        && definition.path("doc_values").asBoolean(true);
  }

  private Set<String> declaredLists() {
    JsonNode meta = mappings.path("_meta");
    Set<String> lists = new HashSet<>(strings(option("lists")));
    addTrinoArrays(meta.path("trino"), "", lists);
    addTrinoArrays(meta.path("presto"), "", lists);
    return Set.copyOf(lists);
  }

  private static void addTrinoArrays(JsonNode object, String prefix, Set<String> lists) {
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      if (entry.getValue().path("isArray").asBoolean(false)) {
        lists.add(prefix + entry.getKey());
      }
      addTrinoArrays(entry.getValue(), prefix + entry.getKey() + ".", lists);
    }
  }

  /** A string, or each string of an array. */
  static List<String> strings(JsonNode value) {
    List<String> strings = new ArrayList<>();
    (value.isTextual() ? List.of(value) : value).forEach(item -> strings.add(item.asText()));
    return strings;
  }
}
