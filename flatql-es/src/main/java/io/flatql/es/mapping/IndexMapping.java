package io.flatql.es.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of an index. Indices with the same mapping share one instance. */
public final class IndexMapping {
  /** The columns that every index has. */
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

  private final JsonNode json;
  private final MappingSettings settings;
  private final SourceFilter sourceFilter;
  private final Map<String, MappedField> listed;
  private final Map<String, MappedField> unlisted;
  private final Map<String, JsonNode> definitions;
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
      Set<String> declaredLists,
      boolean isDataStream,
      LateRisk lateRisk) {
    this.json = json;
    this.settings = settings;
    this.sourceFilter = sourceFilter;
    this.listed = listed;
    this.unlisted = unlisted;
    this.definitions = definitions;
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

  /** The columns that {@code *} lists. An alias stands for its target. */
  public Map<String, MappedField> listed() {
    return listed;
  }

  /** The multi-fields, each standing for its parent. */
  public Map<String, MappedField> unlisted() {
    return unlisted;
  }

  /** The field whose values a column of exactly this name has, if this index has one. */
  public @Nullable MappedField field(String column) {
    MappedField field = listed.getOrDefault(column, unlisted.get(column));
    if (field != null) {
      return field;
    }
    for (int dot = column.indexOf('.'); dot > 0; dot = column.indexOf('.', dot + 1)) {
      MappedField root = listed.get(column.substring(0, dot));
      if (root != null && root.type() == FieldType.FLATTENED) {
        String key = column.substring(dot + 1);
        boolean isKept = sourceFilter.keeps(root.name() + "." + key);
        return root.part(
                key, FieldType.FLATTENED_KEY, isKept ? root.origin() : Origin.NOT_IN_SOURCE)
            .withLate(
                settings.lateDocuments().getOrDefault(root.name() + "." + key, LateDocuments.NONE));
      }
    }
    return METADATA.get(column);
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
