package io.flatql.es.pushdown;

import org.jspecify.annotations.Nullable;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses the searches to which the cluster would give a misleading answer, and no error. */
public final class Searchability {
  private static final Pattern MATCHABLE_TYPES =
      Pattern.compile(".*_range|completion|rank_features|sparse_vector");

  private Searchability() {}

  /** Throws unless MATCH can search the column in each of the indices that has it. */
  public static void check(String column, List<ConcreteIndex> indices) {
    for (ConcreteIndex index : indices) {
      MappedField field = index.mapping().searched(column);
      // Where another index has a leaf of that name, an object is the absence of the field.
      boolean isAbsent =
          field == null || (field.type() == FieldType.OBJECT && hasLeaf(column, indices));
      if (field != null && !isAbsent && !canMatch(field)) {
        throw new QueryException(
            ErrorCode.INVALID_STATEMENT,
            "MATCH cannot search %s, because the index %s has no words or values indexed for that %s field. %s"
                .formatted(
                    column,
                    index.name(),
                    field.mappingType(),
                    field.members().isEmpty() ? "Use = or LIKE" : "Name one of its members"));
      }
    }
  }

  /** Throws unless MATCH can search the member of the objects in each of the indices that has it. */
  public static void checkMember(String column, String path, List<ConcreteIndex> indices) {
    for (ConcreteIndex index : indices) {
      MappedField objects = index.mapping().field(column);
      MappedField member = objects == null ? null : searchedMember(objects, path);
      if (objects != null && member != null && (objects.type() != FieldType.NESTED || !canMatch(member))) {
        throw new QueryException(
            ErrorCode.INVALID_STATEMENT,
            "MATCH cannot search %s object by object, because %s in the index %s"
                .formatted(
                    member.name(),
                    objects.type() == FieldType.NESTED ? "it is not indexed" : column + " is not nested",
                    index.name()));
      }
    }
  }

  /**
   * The application's own query, with a {@code k} in each kNN search. The cluster would take the
   * size of a page for a missing one, so that the rows would depend on how they are fetched.
   *
   * @param takesK false for a cluster older than {@code k}, which returns every candidate
   */
  public static JsonNode withFixedK(JsonNode query, boolean takesK) {
    JsonNode fixed = query.deepCopy();
    for (JsonNode search : fixed.findValues("knn")) {
      if (search instanceof ObjectNode knn && knn.has("field") && !knn.has("k")) {
        if (!knn.has("num_candidates")) {
          throw new QueryException(
              ErrorCode.INVALID_PARAMETER,
              "The kNN query on %s needs k, the number of neighbours to find. LIMIT does not set it"
                  .formatted(knn.path("field").asText()));
        }
        if (takesK) {
          knn.set("k", knn.get("num_candidates"));
        }
      }
    }
    return fixed;
  }

  /** The member with the path, or the multi-field of one. */
  private static @Nullable MappedField searchedMember(MappedField objects, String path) {
    MappedField member = objects.member(path);
    int dot = path.lastIndexOf('.');
    MappedField parent = member != null || dot < 0 ? null : objects.member(path.substring(0, dot));
    return parent == null
        ? member
        : parent.subFields().stream()
            .filter(subField -> subField.name().equals(parent.name() + path.substring(dot)))
            .findFirst()
            .orElse(null);
  }

  private static boolean hasLeaf(String column, List<ConcreteIndex> indices) {
    return indices.stream().anyMatch(index -> index.mapping().listed().containsKey(column));
  }

  private static boolean canMatch(MappedField field) {
    return switch (field.type()) {
      case ID, INDEX, ROUTING, CONSTANT_KEYWORD -> true;
      case NESTED, OBJECT, DOCUMENT, LATITUDE, LONGITUDE, JOIN_NAME, JOIN_PARENT, SCORE -> false;
      case OTHER -> field.isIndexed() && MATCHABLE_TYPES.matcher(field.mappingType()).matches();
      case FLATTENED -> field.isIndexed();
      default -> IndexedField.isSearchable(field);
    };
  }
}
