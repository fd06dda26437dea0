package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.Json;
import io.flatql.planner.type.SqlType;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One aggregation inside every bucket.
 *
 * @param field null for {@link Kind#DOCUMENTS}
 * @param filter matches the bucket's documents that it takes
 */
record Metric(Kind kind, @Nullable MappedField field, JsonNode filter) {
  /** The name of its aggregation starts so, and ends in its position in the plan. */
  static final String NAME = "metric";

  enum Kind {
    DOCUMENTS,
    /** The count, sum, least and greatest of the values, as doubles. */
    STATS,
    /** A least value alone. A shard can look it up without visiting its documents. */
    MIN,
    MAX,
    /** A least value by sorting, which is exact for text and for every long. */
    SORTED_MIN,
    SORTED_MAX
  }

  /** Which of a metric's numbers is meant. */
  enum Part {
    COUNT,
    SUM,
    MIN,
    MAX,
    /** Only to rank by. */
    AVG
  }

  /** A column of the decoded buckets. */
  record Statistic(Metric metric, Part part, SqlType type) {}

  static Metric documents(JsonNode filter) {
    return new Metric(Kind.DOCUMENTS, null, filter);
  }

  /** The aggregation, apart from its filter. */
  ObjectNode aggregation() {
    MappedField values = Objects.requireNonNull(field);
    if (kind != Kind.SORTED_MIN && kind != Kind.SORTED_MAX) {
      return Json.onField(kind.name().toLowerCase(Locale.ROOT), values.name());
    }
    ObjectNode hit = Dsl.object().put("size", 1).put("stored_fields", "_none_");
    hit.putArray("sort")
        .addObject()
        .putObject(values.name())
        .put("order", kind == Kind.SORTED_MIN ? "asc" : "desc")
        .put("unmapped_type", values.mappingType());
    return Dsl.object().set("top_hits", hit);
  }
}
