package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.MappingSettings;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the tests of decoding share. */
final class Decoding {
  static final ObjectMapper JSON = new ObjectMapper();

  private Decoding() {}

  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  static MappedField field(JsonNode properties, String name) {
    JsonNode mappings = JSON.createObjectNode().set("properties", properties);
    return Objects.requireNonNull(
        IndexMapping.parse(mappings, MappingSettings.of(Map.of()), new HashMap<>()).field(name));
  }

  static HitPage decode(Reply reply, List<HitLocation> places, List<SqlType> types) {
    ArrayListener arrays =
        found ->
            new ReplanException(
                Items.join(
                    Items.map(
                        found,
                        array ->
                            array.field().name() + " of " + array.id() + " in " + array.index()),
                    ", "));
    return new PageDecoder(places, types, 10_000, "table", arrays).decode(reply);
  }

  static List<@Nullable Object> cells(HitPage page, int column) {
    Vector values = page.rows().column(column);
    List<@Nullable Object> cells = new ArrayList<>();
    for (int row = 0; row < values.length(); row++) {
      cells.add(values.get(row));
    }
    return cells;
  }
}
