package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One index: its definition and its documents. */
final class Index {
  private final String name;
  private final Mapping mapping;
  private final ObjectNode aliases = Json.object();
  private final Map<String, String> settings = new TreeMap<>();
  private final Map<String, Document> documents = new HashMap<>();

  Index(String name, JsonNode definition) {
    this.name = name;
    this.mapping = new Mapping(definition.path("mappings"));
    definition.path("aliases").forEachEntry(aliases::set);
    settings.put("index.number_of_shards", "1");
    settings.put("index.number_of_replicas", "0");
    settings.put("index.uuid", UUID.randomUUID().toString());
    settings.put("index.disable_sequence_numbers", "true");
    settings.put("index.mapping.exclude_source_vectors", "false");
    definition.path("settings").forEachEntry(this::putSetting);
  }

  String name() {
    return name;
  }

  int shards() {
    return Integer.parseInt(settings.getOrDefault("index.number_of_shards", "1"));
  }

  Mapping mapping() {
    return mapping;
  }

  Stream<String> aliases() {
    return aliases.propertyStream().map(Map.Entry::getKey);
  }

  void add(String id, long position, String text) {
    JsonNode source = Json.parse(text);
    mapping.extend(source);
    documents.put(id, new Document(this, id, position, text, source));
  }

  /** The documents that show through the index's own name or its aliases, which may filter. */
  List<Document> documentsSeenAs(Predicate<String> named) {
    Predicate<Document> visible =
        named.test(name)
            ? document -> true
            : aliases()
                .filter(named)
                .map(alias -> Queries.compile(aliases.path(alias).path("filter"), this))
                .reduce(document -> false, Predicate::or);
    return documents.values().stream().filter(visible).toList();
  }

  ObjectNode describe(boolean flatSettings) {
    ObjectNode description = Json.object();
    description.set("aliases", aliases);
    description.set("mappings", mapping.toJson());
    ObjectNode root = description.putObject("settings");
    settings.forEach(
        (key, value) -> {
          String[] path = flatSettings ? new String[] {key} : key.split("\\.");
          ObjectNode parent = root;
          for (int i = 0; i < path.length - 1; i++) {
            parent = parent.withObjectProperty(path[i]);
          }
          parent.put(path[path.length - 1], value);
        });
    return description;
  }

  private void putSetting(String key, JsonNode value) {
    if (value.isObject()) {
      value.forEachEntry((child, nested) -> putSetting(key + "." + child, nested));
    } else {
      settings.put(key.startsWith("index.") ? key : "index." + key, value.asText());
    }
  }
}
