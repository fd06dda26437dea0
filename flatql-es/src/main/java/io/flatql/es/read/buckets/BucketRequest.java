package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.Json;
import io.flatql.es.read.scan.Searches;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The search for a plan's buckets. It also counts what shows whether the reply is exact: the
 * documents, those that have each field, and those that the index misrepresents.
 */
final class BucketRequest {
  /** The names of aggregations. A dimension's or a metric's ends in its position in the plan. */
  static final String DIMENSION = "by";

  static final String METRIC = "metric";
  static final String COMPOSITE = "groups";
  static final String NULLS = "nulls";
  static final String DOCUMENTS = "documents";
  static final String DOUBTFUL = "doubtful";
  static final String MATCHES = "matches";
  static final String VALUES = "values";
  static final String HOLDERS = "holders";

  /**
   * Checks that no document has several values of a field, among those that match the filter.
   *
   * @param metric the position of the metric that counts the values, or -1 if they are counted
   *     apart
   */
  record ArrayCheck(MappedField field, JsonNode filter, int metric) {
    /** A shard knows at once that no document lacks a field, so those are counted if possible. */
    boolean countsAbsences() {
      return filter.equals(Dsl.ALL);
    }
  }

  /**
   * What the reply holds.
   *
   * @param size the most buckets of a composite aggregation
   */
  record Contents(
      List<Dimension> dimensions,
      List<Metric> metrics,
      List<Metric.Statistic> statistics,
      List<ArrayCheck> checks,
      int size) {}

  private final BucketPlan plan;
  private final Grouping grouping;
  private final List<Dimension> dimensions;
  private final List<Metric> metrics;
  private final List<ArrayCheck> checks = new ArrayList<>();

  BucketRequest(BucketPlan plan, Grouping grouping) {
    this.plan = plan;
    this.grouping = grouping;
    this.dimensions = plan.dimensions();
    this.metrics = plan.metrics();
    Set<MappedField> countedApart = new LinkedHashSet<>(plan.guards().scalars());
    for (int i = 0; i < metrics.size(); i++) {
      Metric metric = metrics.get(i);
      MappedField field = metric.field();
      if (metric.kind() == Metric.Kind.STATS && field != null && plan.scan().canHoldArray(field)) {
        checks.add(new ArrayCheck(field, metric.filter(), i));
        countedApart.removeIf(other -> other.equals(field) && metric.filter().equals(Dsl.ALL));
      }
    }
    countedApart.forEach(field -> checks.add(new ArrayCheck(field, Dsl.ALL, -1)));
  }

  Contents contents() {
    List<Metric.Statistic> statistics = List.copyOf(plan.statistics().keySet());
    return new Contents(dimensions, metrics, statistics, checks, grouping.size());
  }

  /**
   * The body of the search.
   *
   * @param doubts matches the documents that must not be among those of the filter
   */
  ObjectNode body(JsonNode filter, JsonNode doubts) {
    ObjectNode aggregations = plan.fields().isEmpty() ? belowFields(0) : byFields();
    for (int i = 0; i < checks.size(); i++) {
      ArrayCheck check = checks.get(i);
      JsonNode exists = Dsl.exists(check.field().name());
      aggregations.set(
          HOLDERS + i,
          count(check.countsAbsences() ? Dsl.not(exists) : Dsl.and(check.filter(), exists)));
      if (check.metric() < 0) {
        aggregations.set(VALUES + i, Json.onField("value_count", check.field().name()));
      }
    }
    if (dimensions.isEmpty() && metrics.stream().anyMatch(m -> !m.filter().equals(Dsl.ALL))) {
      // Nothing else would show that a _doc_count field has inflated the filters' counts.
      aggregations.set(MATCHES, count(Dsl.ALL));
    }
    if (!doubts.equals(Dsl.NONE)) {
      aggregations.set(DOUBTFUL, count(plan.scan().onlyInGroup(doubts)));
    }
    ObjectNode body = Searches.countBody(filter);
    return aggregations.isEmpty() ? body : body.set("aggs", aggregations);
  }

  private ObjectNode byFields() {
    List<Dimension.OfField> fields = plan.fields();
    if (!(grouping instanceof Grouping.Nested nested)) {
      return composite();
    }
    ObjectNode aggregations = belowFields(fields.size());
    for (int i = nested.levels().size() - 1; i >= 0; i--) {
      Grouping.Level level = nested.levels().get(i);
      Dimension.OfField field = fields.get(level.dimension());
      ObjectNode buckets =
          Dsl.object().set(field.aggregation(), field.options().setAll(level.options()));
      aggregations = Dsl.object().set(DIMENSION + level.dimension(), around(buckets, aggregations));
    }
    JsonNode lacksKey =
        Dsl.or(
            fields.stream()
                .map(Dimension.OfField::field)
                .filter(field -> !field.name().equals("_index"))
                .filter(field -> !field.name().equals(Dsl.SEQUENCE_NUMBER))
                .map(field -> Dsl.not(Dsl.exists(field.name())))
                .toList());
    if (!lacksKey.equals(Dsl.NONE)) {
      ObjectNode inside = fields.size() == 1 ? belowFields(1) : composite();
      aggregations.set(NULLS, around(Dsl.object().set("filter", lacksKey), inside));
    }
    return aggregations;
  }

  private ObjectNode composite() {
    List<Dimension.OfField> fields = plan.fields();
    ObjectNode buckets = Dsl.object();
    ArrayNode sources =
        buckets.putObject("composite").put("size", grouping.size()).putArray("sources");
    for (int i = 0; i < fields.size(); i++) {
      Dimension.OfField field = fields.get(i);
      sources
          .addObject()
          .putObject(DIMENSION + i)
          .set(
              field.aggregation(),
              field.options().put("missing_bucket", true).put("missing_order", "last"));
    }
    return Dsl.object().set(COMPOSITE, around(buckets, belowFields(fields.size())));
  }

  /** The dimensions of filters from this position on, and inside them the metrics. */
  private ObjectNode belowFields(int position) {
    if (position == dimensions.size()) {
      return metrics();
    }
    ObjectNode buckets = Dsl.object();
    List<JsonNode> queries = ((Dimension.Filters) dimensions.get(position)).queries();
    buckets.putObject("filters").putArray("filters").addAll(queries);
    return Dsl.object().set(DIMENSION + position, around(buckets, belowFields(position + 1)));
  }

  private ObjectNode metrics() {
    ObjectNode unfiltered = dimensions.isEmpty() ? Dsl.object() : documentCount();
    for (int i = 0; i < metrics.size(); i++) {
      Metric metric = metrics.get(i);
      boolean isFiltered = !metric.filter().equals(Dsl.ALL);
      if (metric.kind() != Metric.Kind.DOCUMENTS) {
        String parent = METRIC + metrics.indexOf(Metric.documents(metric.filter()));
        (isFiltered ? unfiltered.withObjectProperty(parent).withObjectProperty("aggs") : unfiltered)
            .set(METRIC + i, metric.aggregation());
      } else if (isFiltered) {
        unfiltered.set(METRIC + i, count(metric.filter()));
      }
    }
    return unfiltered;
  }

  private ObjectNode count(JsonNode filter) {
    return around(Dsl.object().set("filter", filter), documentCount());
  }

  private ObjectNode documentCount() {
    return plan.precautions().countsDocuments()
        ? Dsl.object().set(DOCUMENTS, Json.onField("value_count", "_index"))
        : Dsl.object();
  }

  private static ObjectNode around(ObjectNode buckets, ObjectNode inside) {
    return inside.isEmpty() ? buckets : buckets.set("aggs", inside);
  }
}
