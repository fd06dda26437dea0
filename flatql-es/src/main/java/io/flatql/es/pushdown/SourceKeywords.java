package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.MappedField;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runtime fields without a script, which the node reads from {@code _source} as keywords. Each has
 * its field's name and a last dot, which leaves the path the same and does not shadow the field.
 */
public final class SourceKeywords {
  private static final String SUFFIX = ".";
  private static final Set<String> QUERIES = Set.of("term", "terms", "regexp");

  private SourceKeywords() {}

  static String of(MappedField field) {
    return field.name() + SUFFIX;
  }

  /** Adds to a search the definitions of those that its queries name. */
  public static void defineIn(ObjectNode search) {
    for (String name : namedIn(search)) {
      search.withObjectProperty("runtime_mappings").putObject(name).put("type", "keyword");
    }
  }

  public static Set<String> namedIn(JsonNode dsl) {
    Set<String> names = new TreeSet<>();
    collect(dsl, names);
    return names;
  }

  private static void collect(JsonNode dsl, Set<String> names) {
    if (dsl.isArray()) {
      dsl.forEach(item -> collect(item, names));
    }
    for (Map.Entry<String, JsonNode> entry : dsl.properties()) {
      if (QUERIES.contains(entry.getKey())) {
        entry.getValue().properties().stream()
            .map(Map.Entry::getKey)
            .filter(name -> name.endsWith(SUFFIX))
            .forEach(names::add);
      } else {
        collect(entry.getValue(), names);
      }
    }
  }
}
