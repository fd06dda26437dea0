package io.flatql.es.decode;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Decodes a list column from an optional part of each hit, such as its highlights. Their lists are
 * empty.
 */
final class HitLists {
  private final String part;
  private final Function<JsonNode, List<?>> reader;
  private final List<List<?>> byRow = new ArrayList<>();

  private HitLists(String part, Function<JsonNode, List<?>> reader) {
    this.part = part;
    this.reader = reader;
  }

  /** The positions of the nested objects that are a hit's inner hits. */
  static HitLists of(HitLocation.InnerHits place) {
    return new HitLists("inner_hits", innerHits -> positions(innerHits, place));
  }

  /** The highlighted fragments of a field. */
  static HitLists of(HitLocation.Fragments place) {
    return new HitLists(
        "highlight",
        highlight -> {
          List<String> fragments = new ArrayList<>();
          highlight.path(place.field()).forEach(fragment -> fragments.add(fragment.asText()));
          return fragments;
        });
  }

  /** Reads a part of the hit in that row, if it is the one that holds the list. */
  void read(String name, JsonNode value, int row) {
    if (name.equals(part)) {
      padTo(row);
      byRow.add(reader.apply(value));
    }
  }

  Vector finish(SqlType type, int rows) {
    padTo(rows);
    VectorBuilder lists = VectorBuilder.of(type, rows);
    byRow.forEach(lists::appendValue);
    return lists.build();
  }

  private static List<Long> positions(JsonNode innerHits, HitLocation.InnerHits place) {
    JsonNode found = innerHits.path(place.name()).path("hits");
    List<Long> positions = new ArrayList<>();
    found.path("hits").forEach(hit -> positions.add(hit.at("/_nested/offset").asLong() + 1));
    long total = found.at("/total/value").asLong();
    if (total > positions.size()) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "MATCH finds %d objects of %s in one document, and Elasticsearch can name only %d. Use LIKE, or search for rarer words"
              .formatted(total, place.path(), positions.size()));
    }
    return positions;
  }

  private void padTo(int rows) {
    byRow.addAll(Collections.nCopies(rows - byRow.size(), List.of()));
  }
}
