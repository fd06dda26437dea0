package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.MappingSettings;
import io.flatql.es.mapping.Origin;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Something that a query can find in the index: a column's field, or a member of a nested one.
 *
 * @param column the field that the table's column stands for
 * @param indexed matches the documents in which Elasticsearch knew it when they were written
 * @param unindexed matches at least those that have it in {@code _source} alone
 */
record Leaf(String column, MappedField field, JsonNode indexed, JsonNode unindexed) {
  private static final int PER_SEARCH = 100;

  static List<Leaf> of(MappedField field, MappingSettings settings) {
    return of(field.root(), field, settings, UnaryOperator.identity()).toList();
  }

  /** The distinct leaves, in as many lists as they need searches. */
  static List<List<Leaf>> inBatches(List<Leaf> leaves) {
    List<Leaf> all = leaves.stream().distinct().toList();
    return IntStream.iterate(0, from -> from < all.size(), from -> from + PER_SEARCH)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + PER_SEARCH)))
        .toList();
  }

  /** Asks for documents that some leaf wants. Each hit says which leaves it has in the index. */
  static ObjectNode search(
      IndexGroup indices, Collection<Leaf> leaves, Function<Leaf, JsonNode> wanted, int mostHits) {
    ObjectNode body = Dsl.object().put("track_total_hits", false).put("_source", false);
    body.put("size", Math.min(mostHits, indices.least(ConcreteIndex::maxResultWindow)));
    ObjectNode bool = body.putObject("query").putObject("bool");
    leaves.forEach(
        leaf -> bool.withArrayProperty("should").add(Dsl.named(leaf.name(), leaf.indexed)));

    JsonNode within = Dsl.inIndices(indices.names(), indices.least(ConcreteIndex::maxTermsCount));
    bool.set("filter", Dsl.and(within, Dsl.or(leaves.stream().map(wanted).toList())));
    return body;
  }

  /** Not by the {@code fields} option where that can be helped, since it drops what is ignored. */
  static void askForValues(Collection<Leaf> leaves, ObjectNode search) {
    search.remove("_source");
    for (Leaf leaf : leaves) {
      search.withArrayProperty("_source").add(leaf.name());
      if (leaf.field.origin() == Origin.GATHERED) {
        search.withArrayProperty("fields").add(leaf.name());
      }
    }
  }

  static List<Leaf> indexedIn(JsonNode hit, Collection<Leaf> leaves) {
    Set<String> names = matchedQueries(hit);
    return leaves.stream().filter(leaf -> names.contains(leaf.name())).toList();
  }

  /** The leaves of which a hit has a value, and its index has not. */
  static List<Leaf> unindexedIn(JsonNode hit, Collection<Leaf> leaves) {
    if (hit.path("_source").isEmpty() && !hit.has("fields")) {
      return List.of();
    }
    Set<String> names = matchedQueries(hit);
    return leaves.stream()
        .filter(leaf -> !names.contains(leaf.name()))
        .filter(leaf -> hit.path("fields").has(leaf.name()) || leaf.isAt("", hit.path("_source")))
        .toList();
  }

  String name() {
    return field.root();
  }

  /** The name tells leaves apart, and costs far less to hash than a query does. */
  @Override
  public int hashCode() {
    return name().hashCode();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Leaf leaf
        && name().equals(leaf.name())
        && unindexed.equals(leaf.unindexed);
  }

  private static Stream<Leaf> of(
      String column, MappedField field, MappingSettings settings, UnaryOperator<JsonNode> within) {
    String name = field.root();
    if (field.type() == FieldType.NESTED) {
      return Stream.concat(
          Stream.of(leaf(column, field, Dsl.nested(name, Dsl.ALL), settings)),
          field.members().values().stream()
              .flatMap(member -> of(column, member, settings, query -> Dsl.nested(name, query))));
    }
    if (field.type() == FieldType.OTHER || !(field.isIndexed() || field.hasDocValues())) {
      return Stream.empty();
    }
    // A field that was dropped is marked as a malformed value is.
    boolean trustsMark = !settings.dropsFields() || field.ignoreAbove() != MappedField.NO_LIMIT;
    JsonNode indexed =
        Dsl.or(within.apply(Dsl.exists(name)), trustsMark ? Dsl.ignored(name) : Dsl.NONE);
    return Stream.of(leaf(column, field, indexed, settings));
  }

  private static Leaf leaf(
      String column, MappedField field, JsonNode indexed, MappingSettings settings) {
    List<JsonNode> marks = new ArrayList<>();
    String path = field.root() + ".";
    for (int dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
      marks.add(Dsl.ignored(path.substring(0, dot)));
    }
    JsonNode dropped = settings.dropsFields() ? Dsl.or(marks) : Dsl.ALL;
    return new Leaf(column, field, indexed, Dsl.and(dropped, Dsl.not(indexed)));
  }

  private static Set<String> matchedQueries(JsonNode hit) {
    Set<String> names = new HashSet<>();
    hit.path("matched_queries").forEach(name -> names.add(name.asText()));
    return names;
  }

  /** Whether the JSON at a path, which is empty or ends in a dot, holds a value of this leaf. */
  private boolean isAt(String path, JsonNode value) {
    String own = name() + ".";
    boolean isWithin = path.startsWith(own);
    if (value.isValueNode()) {
      boolean isEmptyNumber = field.type().sqlType().isNumeric() && value.asText().isEmpty();
      // Without subobjects, time.max is a field beside time.
      boolean isOwn =
          field.type().canBeList() && field.type() != FieldType.FLATTENED_KEY
              ? path.equals(own)
              : isWithin;
      return isOwn && !value.isNull() && !isEmptyNumber;
    }
    if (value.isArray()) {
      return StreamSupport.stream(value.spliterator(), false).anyMatch(item -> isAt(path, item));
    }
    return (isWithin && field.type() == FieldType.NESTED)
        || ((isWithin || own.startsWith(path))
            && value.properties().stream()
                .anyMatch(member -> isAt(path + member.getKey() + ".", member.getValue())));
  }
}
