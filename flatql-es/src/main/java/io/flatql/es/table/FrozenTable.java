package io.flatql.es.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.es.catalog.IndexNotes;
import io.flatql.es.catalog.IndexVersion;
import io.flatql.es.catalog.SchemaCache;
import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.MappingSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table as another JVM can read it: its schema, and the point in time that holds its rows.
 *
 * @param sampledLists the fields in which some document of any index has several values
 * @param requiredLists the columns that the statement uses as lists
 * @param typeScope the indices that give columns their types; empty for all
 */
public record FrozenTable(
    String target,
    String pointInTime,
    List<TypeFamily> families,
    Set<String> sampledLists,
    Map<String, Long> meanBytes,
    Set<String> requiredLists,
    Set<String> typeScope) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Indices that share a mapping, by name. */
  record TypeFamily(String mapping, MappingSettings settings, Map<String, IndexVersion> indices) {}

  static FrozenTable of(NamedTable table, String pointInTime) {
    TableSchema schema = table.schema();
    Map<IndexMapping, TypeFamily> families = new LinkedHashMap<>();
    Set<String> lists = new HashSet<>();
    Map<String, Long> meanBytes = new HashMap<>();
    for (ConcreteIndex index : schema.indices()) {
      lists.addAll(schema.notes(index).lists());
      meanBytes.putAll(schema.notes(index).meanBytes());
      families
          .computeIfAbsent(
              index.mapping(),
              key -> new TypeFamily(key.json().toString(), key.settings(), new HashMap<>()))
          .indices()
          .put(index.name(), schema.version(index));
    }
    return new FrozenTable(
        schema.target(),
        pointInTime,
        List.copyOf(families.values()),
        lists,
        meanBytes,
        Set.copyOf(table.unsampledLists()),
        table.typeScope().indices());
  }

  /** A schema that shares nothing with the client's cache, and has nothing left to sample. */
  TableSchema schema() {
    Map<MappedField, MappedField> fields = new HashMap<>();
    List<ConcreteIndex> indices = new ArrayList<>();
    Map<String, IndexVersion> versions = new HashMap<>();
    for (TypeFamily family : families) {
      IndexMapping mapping = parse(family, fields);
      family
          .indices()
          .forEach(
              (name, version) -> indices.add(ConcreteIndex.of(name, version.settings(), mapping)));
      versions.putAll(family.indices());
    }
    indices.sort(SchemaLoader.BY_NAME);
    TableSchema schema = new TableSchema(target, indices, versions, false, new SchemaCache());
    indices.forEach(index -> schema.notes(index).markSampled(schema.version(index)));
    IndexNotes notes = schema.notes(indices.get(0));
    notes.lists().addAll(sampledLists);
    notes.meanBytes().putAll(meanBytes);
    return schema;
  }

  private static IndexMapping parse(TypeFamily family, Map<MappedField, MappedField> fields) {
    try {
      return IndexMapping.parse(JSON.readTree(family.mapping()), family.settings(), fields);
    } catch (JsonProcessingException e) {
      throw Reply.malformed(e);
    }
  }
}
