package io.flatql.es.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.profile.IndexProfile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The parts of an index's definition that a schema check compares to see whether it has changed.
 *
 * @param settings those that bear on reading it, by flat name
 * @param aliases those through which the table may reach it, with their filters and routing
 * @param dataStream the data stream that it backs, or an empty string
 * @param extras the parts of the mapping that change a column without changing the column's field
 * @param digest of the whole mapping
 */
public record IndexVersion(
    Map<String, String> settings,
    Map<String, JsonNode> aliases,
    String dataStream,
    String extras,
    UUID digest) {
  /** The steps of JSON from a mapping to a field that has six parts to its name. */
  private static final int USUAL_STEPS = 12;

  /** Reads one index's part of the reply that describes indices. */
  public static IndexVersion of(JsonNode index, IndexExpression table) {
    Map<String, JsonNode> aliases = new HashMap<>();
    for (Map.Entry<String, JsonNode> alias : index.path("aliases").properties()) {
      if (table.mayName(alias.getKey())) {
        aliases.put(alias.getKey(), alias.getValue());
      }
    }
    JsonNode mapping = index.path("mappings");
    return new IndexVersion(
        IndexProfile.of(index.path("settings")).settings(),
        aliases,
        index.path("data_stream").asText(),
        mapping.path("runtime") + "," + mapping.path("_meta") + "," + mapping.findValues("copy_to"),
        UUID.nameUUIDFromBytes(mapping.toString().getBytes(StandardCharsets.UTF_8)));
  }

  /** The {@code filter_path} that keeps all of a version but what only the digest shows. */
  public static String outlineFilter(IndexExpression table) {
    List<String> paths =
        new ArrayList<>(List.of("*.data_stream", "*.mappings.runtime", "*.mappings._meta"));
    // Each level below a ** doubles the node's work, so the usual depths are spelled out.
    for (int steps = 1; steps <= USUAL_STEPS; steps++) {
      paths.add("*.mappings" + ".*".repeat(steps) + ".copy_to");
    }
    paths.add("*.mappings" + ".*".repeat(USUAL_STEPS) + ".**.copy_to");
    IndexProfile.SETTINGS.forEach(name -> paths.add("*.settings." + name + "*"));
    List<String> aliases = table.namePatterns();
    // One pattern keeps the request line short, and a dot would separate two steps of the path.
    paths.add("*.aliases." + (aliases.size() == 1 ? aliases.get(0).replace('.', '*') : "*"));
    return String.join(",", paths);
  }

  /** Whether the two differ at most in the definitions of fields. */
  public boolean hasOutlineOf(IndexVersion other) {
    return equals(
        new IndexVersion(other.settings, other.aliases, other.dataStream, other.extras, digest));
  }

  /** Whether the table surely shows all the documents of the index, with no filter or routing. */
  boolean isShownWhole(String index, IndexExpression table) {
    // No index shows the aliases of its data stream, which may have filters.
    return (dataStream.isEmpty() || table.surelyNames(dataStream) || table.surelyNames(index))
        && aliases.values().stream()
            .noneMatch(alias -> alias.has("filter") || alias.has("search_routing"));
  }
}
