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

/** Collects, for each hit, the positions of the nested objects that are its inner hits. */
final class InnerHitPositions {
  private final Place.InnerHits place;
  private final List<List<Long>> byRow = new ArrayList<>();

  InnerHitPositions(Place.InnerHits place) {
    this.place = place;
  }

  /** Reads the {@code inner_hits} of the hit in that row. */
  void read(JsonNode innerHits, int row) {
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
    padTo(row);
    byRow.add(positions);
  }

  Vector finish(SqlType type, int rows) {
    padTo(rows);
    VectorBuilder lists = VectorBuilder.of(type, rows);
    byRow.forEach(lists::appendValue);
    return lists.build();
  }

  private void padTo(int rows) {
    byRow.addAll(Collections.nCopies(rows - byRow.size(), List.of()));
  }
}
