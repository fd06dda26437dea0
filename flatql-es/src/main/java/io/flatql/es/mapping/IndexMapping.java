package io.flatql.es.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fields of an index. Indices with the same mapping share one instance. */
public final class IndexMapping {
  /** The name of the column that holds the whole document. */
  public static final String SOURCE = "_source";

  /** The columns that every hit carries. */
  public static final Map<String, MappedField> METADATA =
      Map.of(
          "_id", MappedField.metadata("_id", FieldType.ID),
          "_index", MappedField.metadata("_index", FieldType.INDEX),
          "_routing", MappedField.metadata("_routing", FieldType.ROUTING),
          "_score", MappedField.metadata("_score", FieldType.SCORE));

  /** What a mapping says of documents that were written under an earlier one. */
  enum LateRisk {
    /** Its {@code _meta} declares that there are none. */
    DENIED,
    UNLIKELY,
    /**
     * It sets {@code dynamic}, which is or once was how a field goes unmapped, or {@code copy_to}.
     */
    LIKELY
  }

  /** The mapping of an object that is not nested. */
  record PlainObject(JsonNode definition, ValueOrigin origin) {}

  private final JsonNode json;
  private final MappingSettings settings;
  private final SourceFilter sourceFilter;
  private final Map<String, MappedField> listed;
  private final Map<String, MappedField> unlisted;
  private final Map<String, JsonNode> definitions;
  private final Map<String, PlainObject> objects;

  /** The objects that statements have named. A large mapping has thousands that none does. */
  private final Map<String, MappedField> namedObjects = new ConcurrentHashMap<>();

  private final Set<String> declaredLists;
  private final boolean isDataStream;
  private final LateRisk lateRisk;

  IndexMapping(
      JsonNode json,
      MappingSettings settings,
      SourceFilter sourceFilter,
      Map<String, MappedField> listed,
      Map<String, MappedField> unlisted,
      Map<String, JsonNode> definitions,
      Map<String, PlainObject> objects,
      Set<String> declaredLists,
      boolean isDataStream,
      LateRisk lateRisk) {
    this.json = json;
    this.settings = settings;
    this.sourceFilter = sourceFilter;
    this.listed = listed;
    this.unlisted = unlisted;
    this.definitions = definitions;
    this.objects = objects;
    this.declaredLists = declaredLists;
    this.isDataStream = isDataStream;
    this.lateRisk = lateRisk;
  }

  /**
   * Reads the {@code mappings} object of an index.
   *
   * @param known the fields of other indices, to be reused and added to
   */
  public static IndexMapping parse(
      JsonNode mappings, MappingSettings settings, Map<MappedField, MappedField> known) {
    return new MappingParser(mappings, settings, known).parse();
  }

  /** The {@code mappings} object that it was read from. */
  public JsonNode json() {
    return json;
  }

  /** The settings that it was read under. */
  public MappingSettings settings() {
    return settings;
  }

  /** The columns that {@code *} lists. An alias or a short name stands for its target. */
  public Map<String, MappedField> listed() {
    return listed;
  }

  /** The multi-fields, each standing for its parent, and {@code _source}. */
  public Map<String, MappedField> unlisted() {
    return unlisted;
  }

  /** The names of the plain objects outside nested ones. */
  public Set<String> objectNames() {
    return objects.keySet();
  }

  /** The field whose values a column of exactly this name has, if this index has one. */
  public @Nullable MappedField field(String column) {
    MappedField field = listed.getOrDefault(column, unlisted.get(column));
    if (field != null) {
      return field;
    }
    if (objects.containsKey(column)) {
      return namedObjects.computeIfAbsent(column, this::object);
    }
    for (int dot = column.indexOf('.'); dot > 0; dot = column.indexOf('.', dot + 1)) {
      MappedField root = listed.get(column.substring(0, dot));
      MappedField part = root == null ? null : part(root, column.substring(dot + 1));
      if (part != null) {
        return part;
      }
    }
    return METADATA.get(column);
  }

  /** Whether the name is that of a member of a nested field, at any depth. */
  public boolean isInNested(String name) {
    return definitions.containsKey(name) && !listed.containsKey(name) && field(name) != null;
  }

  /** A key of a flattened field, a coordinate of a point, or a leaf of a nested field. */
  private @Nullable MappedField part(MappedField root, String path) {
    if (root.type() == FieldType.FLATTENED) {
      boolean isKept = sourceFilter.keeps(root.name() + "." + path);
      return root.part(
              path, FieldType.FLATTENED_KEY, isKept ? root.origin() : ValueOrigin.NOT_IN_SOURCE)
          .withLate(
              settings.lateDocuments().getOrDefault(root.name() + "." + path, LateDocuments.NONE));
    }
    if (root.isGeoPoint()) {
      return switch (path.toLowerCase(Locale.ROOT)) {
        case "lat" -> root.as(FieldType.LATITUDE);
        case "lon" -> root.as(FieldType.LONGITUDE);
        default -> null;
      };
    }
    for (Map.Entry<String, MappedField> member : root.members().entrySet()) {
      if (member.getKey().equals(path)) {
        return member.getValue().outsideNested();
      }
      if (member.getValue().type() == FieldType.NESTED && path.startsWith(member.getKey() + ".")) {
        return part(member.getValue(), path.substring(member.getKey().length() + 1));
      }
    }
    return null;
  }

  /** A plain object. Aliases and runtime fields are not among its members. */
  private MappedField object(String name) {
    Map<String, MappedField> members = new TreeMap<>(CodePoints.ORDER);
    PlainObject object = Objects.requireNonNull(objects.get(name));
    JsonNode properties = object.definition().path("properties");
    for (Map.Entry<String, JsonNode> property : properties.properties()) {
      String path = name + "." + property.getKey();
      MappedField member = objects.containsKey(path) ? object(path) : listed.get(path);
      if (member != null && member.name().equals(path) && member.origin() != ValueOrigin.RUNTIME) {
        members.put(property.getKey(), member);
      }
    }
    ValueOrigin origin =
        members.values().stream()
            .map(MappedField::origin)
            .filter(ValueOrigin::isInSource)
            .findFirst()
            .orElse(members.isEmpty() ? object.origin() : ValueOrigin.NOT_IN_SOURCE);
    return MappedField.composite(name, FieldType.OBJECT, origin, members);
  }

  /** The field that a request means by the name: a multi-field itself, rather than its parent. */
  public @Nullable MappedField searched(String name) {
    MappedField field = field(name);
    return field == null
        ? null
        : field.subFields().stream()
            .filter(subField -> subField.name().equals(name))
            .findFirst()
            .orElse(field);
  }

  /** The JSON of each leaf of the mapping by full name: aliases and nested members too. */
  public Map<String, JsonNode> definitions() {
    return definitions;
  }

  /** The columns that the mapping's {@code _meta} declares to be lists. */
  public Set<String> declaredLists() {
    return declaredLists;
  }

  /** Whether its {@code _meta} declares that every document is indexed as it now says. */
  public boolean deniesLateDocuments() {
    return lateRisk == LateRisk.DENIED;
  }

  /** Whether it is of a kind that often has documents older than itself. */
  public boolean invitesLateDocuments() {
    return lateRisk == LateRisk.LIKELY;
  }

  /** The names of the fields whose {@code copy_to} names the target. */
  public List<String> copiedTo(MappedField target) {
    return definitions.entrySet().stream()
        .filter(
            field ->
                MappingParser.strings(field.getValue().path("copy_to")).contains(target.name()))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Whether Elasticsearch itself refuses an array in the field. */
  public boolean refusesArrays(MappedField field) {
    return isDataStream && field.name().equals("@timestamp");
  }
}
