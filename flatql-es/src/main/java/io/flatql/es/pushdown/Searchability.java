package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses the searches to which the cluster would give a misleading answer, and no error. */
public final class Searchability {
  private static final Pattern MATCHABLE_TYPES =
      Pattern.compile(".*_range|completion|rank_features|sparse_vector");

  private Searchability() {}

  /** Why one of the indices has the field of a MATCH and cannot search it, if that is so. */
  public static Optional<String> refusal(SourcePredicate predicate, List<ConcreteIndex> indices) {
    for (ConcreteIndex index : indices) {
      String obstacle = null;
      if (predicate instanceof SourcePredicate.Match match) {
        obstacle = firstObstacle(match, field -> obstacle(field.column(), index.mapping()));
      } else if (predicate instanceof SourcePredicate.MemberMatch members) {
        obstacle =
            firstObstacle(
                members.match(),
                field -> obstacle(members.objects().name(), field.name(), index.mapping()));
      } else if (predicate instanceof SourcePredicate.Nearest nearest) {
        obstacle =
            vectorObstacle(
                IndexGroup.field(index.mapping(), nearest.field()), nearest.vector().size());
      }
      if (obstacle != null) {
        return Optional.of(
            "%s cannot search the index %s, where %s".formatted(predicate, index.name(), obstacle));
      }
    }
    return Optional.empty();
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

  private static @Nullable String firstObstacle(
      SourcePredicate.Match match,
      Function<SourcePredicate.SearchedField, @Nullable String> obstacle) {
    for (SourcePredicate.SearchedField field : match.fields()) {
      String found = obstacle.apply(field);
      if (found != null) {
        return match.fields().size() == 1 ? found : "for " + field.name() + " " + found;
      }
    }
    return null;
  }

  private static @Nullable String vectorObstacle(@Nullable MappedField field, int length) {
    if (field == null) {
      return null;
    }
    JsonNode mapping = field.definition();
    if (!field.mappingType().equals("dense_vector") || !mapping.path("index").asBoolean(true)) {
      return "the field is not an indexed dense_vector";
    }
    int bitsPerNumber = mapping.path("element_type").asText().equals("bit") ? Byte.SIZE : 1;
    int wanted = mapping.has("dims") ? mapping.get("dims").asInt() / bitsPerNumber : length;
    return wanted == length
        ? null
        : "its vectors have %d numbers, and not %d".formatted(wanted, length);
  }

  private static @Nullable String obstacle(@Nullable TableColumn column, IndexMapping mapping) {
    MappedField field =
        column == null || IndexGroup.field(mapping, column) == null
            ? null
            : mapping.searched(column.name());
    if (field == null || canMatch(field)) {
      return null;
    }
    return field.members().isEmpty()
        ? "no words or values of that " + field.mappingType() + " field are indexed. Use = or LIKE"
        : "it is an object. Name one of its members";
  }

  private static @Nullable String obstacle(String path, String name, IndexMapping mapping) {
    MappedField objects = mapping.field(path);
    MappedField member =
        objects == null ? null : searchedMember(objects, name.substring(path.length() + 1));
    if (objects == null || member == null) {
      return null;
    }
    if (objects.type() != FieldType.NESTED) {
      return objects.name() + " is not nested, so that its objects are not indexed apart";
    }
    return canMatch(member) ? null : "no words or values of that member are indexed. Use = or LIKE";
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
