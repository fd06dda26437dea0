package io.flatql.es.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.LateDocuments.Fault;
import io.flatql.es.profile.DefaultIndexing;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A field as one index maps it. Equal fields are read and searched alike.
 *
 * @param name the full dotted name, which is also its path in {@code _source}
 * @param root the name in the mapping: {@code name}, except for a key of a flattened field and the
 *     two parts of a parent/child field
 * @param definition the mapping of {@code root}, not to be changed
 * @param defaults what the index's settings say where the definition is silent
 * @param late the documents that hold the field, or a member, as an earlier mapping said
 * @param subFields the multi-fields, which index the same values in other ways
 * @param members the fields of an object, by their names within it, in order. A nested object has
 *     the leaves of its plain inner objects under dotted names.
 */
public record MappedField(
    String name,
    String root,
    FieldType type,
    JsonNode definition,
    ValueOrigin origin,
    Defaults defaults,
    LateDocuments late,
    List<MappedField> subFields,
    Map<String, MappedField> members) {

  /** The {@code ignore_above} of a field that indexes strings of any length. */
  public static final int NO_LIMIT = Integer.MAX_VALUE;

  /** The same, except that older documents may have been written under a limit. */
  private static final int LIFTED_LIMIT = NO_LIMIT - 1;

  private static final Pattern ZONE_NAME = Pattern.compile("\\bz+\\b");

  /** The mapping parameters that an index setting can give to every field. */
  public record Defaults(
      int ignoreAbove, boolean ignoresMalformed, boolean coerces, DefaultIndexing indexing) {
    static final Defaults STANDARD = new Defaults(NO_LIMIT, false, true, DefaultIndexing.ALL);
  }

  /** A field that every document has without a mapping. */
  public static MappedField metadata(String name, FieldType type) {
    return composite(name, type, ValueOrigin.NOT_IN_SOURCE, Map.of());
  }

  /** A key of this flattened field, or a part of this parent/child field. */
  MappedField part(String key, FieldType partType, ValueOrigin partOrigin) {
    return new MappedField(
        name + "." + key,
        name,
        partType,
        definition,
        partOrigin,
        defaults,
        late,
        List.of(),
        Map.of());
  }

  /** The same field, with more late documents. */
  MappedField withLate(LateDocuments more) {
    return new MappedField(
        name, root, type, definition, origin, defaults, late.union(more), subFields, members);
  }

  /** The name under which the index has its entries. */
  public String entryName() {
    return type == FieldType.FLATTENED_KEY ? name : root;
  }

  /** The same field, read as another type. */
  MappedField as(FieldType otherType) {
    return copy(otherType, definition);
  }

  /** This member of a nested field as its document sees it: in {@code _source}, and unindexed. */
  MappedField outsideNested() {
    ObjectNode unindexed = definition.deepCopy();
    return copy(type, unindexed.put("index", false).put("doc_values", false).put("store", false));
  }

  /** A field that is made of others, and read from {@code _source} under the name. */
  static MappedField composite(
      String name, FieldType type, ValueOrigin origin, Map<String, MappedField> members) {
    JsonNode none = MissingNode.getInstance();
    return new MappedField(
        name, name, type, none, origin, Defaults.STANDARD, LateDocuments.NONE, List.of(), members);
  }

  private MappedField copy(FieldType otherType, JsonNode otherDefinition) {
    return new MappedField(
        name, root, otherType, otherDefinition, origin, defaults, late, List.of(), members);
  }

  /** The member of this object with the dotted path, if it has one. */
  public @Nullable MappedField member(String path) {
    MappedField found = members.get(path);
    for (int dot = path.indexOf('.'); found == null && dot > 0; dot = path.indexOf('.', dot + 1)) {
      MappedField inner = members.get(path.substring(0, dot));
      found =
          inner != null && inner.type == FieldType.OBJECT
              ? inner.member(path.substring(dot + 1))
              : null;
    }
    return found;
  }

  /**
   * Whether it holds the minimum, maximum, sum and count of values, as downsampling leaves them.
   */
  public boolean isMetricSummary() {
    return mappingType().equals("aggregate_metric_double");
  }

  public boolean isGeoPoint() {
    return mappingType().equals("geo_point");
  }

  /** The type as the mapping spells it. */
  public String mappingType() {
    return type.isMetadata() || type == FieldType.DOCUMENT
        ? name
        : definition.path("type").asText("object");
  }

  /** Whether the field has an inverted index or points. */
  public boolean isIndexed() {
    return origin != ValueOrigin.RUNTIME && defaults.indexing().indexes(root, definition);
  }

  public boolean hasDocValues() {
    return switch (type) {
      case TEXT,
          OTHER_TEXT,
          NESTED,
          OBJECT,
          DOCUMENT,
          ALIGNED_LEAF,
          OTHER,
          JOIN_NAME,
          JOIN_PARENT,
          ID,
          INDEX,
          ROUTING,
          SCORE ->
          false;
      default -> definition.path("doc_values").asBoolean(true);
    };
  }

  /** Whether it is a counter of a time series, which the cluster refuses to group by. */
  public boolean isCounter() {
    return definition.path("time_series_metric").asText().equals("counter");
  }

  public boolean isStored() {
    return definition.path("store").asBoolean(false);
  }

  public boolean canIgnoreLongValues() {
    return origin != ValueOrigin.RUNTIME
        && switch (type) {
          case KEYWORD, WILDCARD, FLATTENED, FLATTENED_KEY -> true;
          default -> false;
        };
  }

  /** The most UTF-16 units that an indexed string may have, or {@link #NO_LIMIT}. */
  public int ignoreAbove() {
    if (!canIgnoreLongValues()) {
      return NO_LIMIT;
    }
    JsonNode own = definition.get("ignore_above");
    int limit = own == null ? defaults.ignoreAbove() : own.asInt();
    return own != null || late.has(Fault.IGNORED) ? Math.min(limit, LIFTED_LIMIT) : limit;
  }

  public boolean hasNormalizer() {
    return definition.hasNonNull("normalizer");
  }

  /** What is indexed in place of an explicit null. */
  public @Nullable JsonNode nullValue() {
    return definition.hasNonNull("null_value") ? definition.get("null_value") : null;
  }

  public boolean ignoresMalformed() {
    return definition.path("ignore_malformed").asBoolean(defaults.ignoresMalformed())
        || late.has(Fault.IGNORED);
  }

  public boolean coerces() {
    return definition.path("coerce").asBoolean(defaults.coerces());
  }

  /** The formats of a date field, joined by {@code ||}. */
  public String format() {
    String standard =
        type == FieldType.DATE_NANOS
            ? "strict_date_optional_time_nanos||epoch_millis"
            : "strict_date_optional_time||epoch_millis";
    return definition.path("format").asText(standard);
  }

  /** The locale of a date field's formats, or an empty string. */
  public String locale() {
    return definition.path("locale").asText("");
  }

  /** Whether its dates have names of months or zones, which differ between versions of Java. */
  public boolean hasLocalNames() {
    return type.isDate() && (!locale().isEmpty() || ZONE_NAME.matcher(format()).find());
  }

  public double scalingFactor() {
    return definition.path("scaling_factor").asDouble(1);
  }

  /** The value of a constant keyword in every document, whether written there or not. */
  public @Nullable String constantValue() {
    return definition.hasNonNull("value") ? definition.get("value").asText() : null;
  }
}
