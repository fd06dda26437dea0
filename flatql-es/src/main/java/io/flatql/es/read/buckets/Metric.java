package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.type.SqlType;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One aggregation inside every bucket.
 *
 * @param field null for {@link Kind#DOCUMENTS}
 * @param filter matches the bucket's documents that it takes
 * @param parameter of an estimate: the precision of a count, or the percent of a percentile
 */
record Metric(Kind kind, @Nullable MappedField field, JsonNode filter, double parameter) {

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
    SORTED_MAX,
    /** An estimate of the number of distinct values. */
    CARDINALITY,
    /** An estimate of one percentile. */
    PERCENTILES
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

  Metric(Kind kind, @Nullable MappedField field, JsonNode filter) {
    this(kind, field, filter, 0);
  }

  static Metric documents(JsonNode filter) {
    return new Metric(Kind.DOCUMENTS, null, filter);
  }

  boolean fetchesHit() {
    return kind == Kind.SORTED_MIN || kind == Kind.SORTED_MAX;
  }

  /** The aggregation, apart from its filter. */
  ObjectNode aggregation() {
    MappedField values = Objects.requireNonNull(field);
    if (!fetchesHit()) {
      ObjectNode options = Dsl.object().put("field", values.name());
      if (kind == Kind.CARDINALITY) {
        options.put("precision_threshold", (long) parameter);
      } else if (kind == Kind.PERCENTILES) {
        options.put("keyed", false).putArray("percents").add(parameter);
      }
      return Dsl.object().set(kind.name().toLowerCase(Locale.ROOT), options);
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
