package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.JsonTrees;
import io.flatql.es.read.scan.Searches;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The search for a plan's buckets. It also counts what shows whether the reply is exact: the
 * documents, those that have each field, and those that the index misrepresents.
 */
final class BucketRequest {
  /** The names of aggregations. A dimension's or a metric's ends in its position in the plan. */
  static final String DIMENSION = "by";

  static final String COMPOSITE = "groups";
  static final String NULLS = "nulls";
  static final String DOCUMENTS = "documents";
  static final String DOUBTFUL = "doubtful";
  static final String MATCHES = "matches";
  static final String VALUES = "values";
  static final String ELEMENTS = "elements";
  static final String LEAST = "least";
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

  /** What the reply holds. */
  record Contents(
      List<Dimension> dimensions,
      List<Metric> metrics,
      List<Metric.Statistic> statistics,
      List<ArrayCheck> checks,
      BucketLayout grouping,
      @Nullable BucketOrder ranking) {}

  private final BucketPlan plan;
  private final BucketLayout grouping;
  private final List<Dimension> dimensions;
  private final List<Metric> metrics;
  private final List<ArrayCheck> checks = new ArrayList<>();

  BucketRequest(BucketPlan plan, BucketLayout grouping) {
    this.plan = plan;
    this.grouping = grouping;
    this.dimensions = plan.dimensions();
    this.metrics = plan.metrics();
    Set<MappedField> countedApart = new LinkedHashSet<>(plan.guards().scalars());
    for (int i = 0; i < metrics.size(); i++) {
      Metric metric = metrics.get(i);
      MappedField field = metric.field();
      if (metric.kind() != Metric.Kind.STATS || field == null || !plan.scan().canHoldArray(field)) {
        continue;
      }
      if (grouping.isComplete() && plan.elements().isEmpty()) {
        checks.add(new ArrayCheck(field, metric.filter(), i));
        countedApart.removeIf(other -> other.equals(field) && metric.filter().equals(Dsl.ALL));
      } else {
        countedApart.add(field);
      }
    }
    if (grouping instanceof BucketLayout.FirstKeys) {
      plan.fields().stream()
          .map(Dimension.OfField::field)
          .filter(plan.scan()::canHoldArray)
          .forEach(countedApart::add);
    }
    countedApart.forEach(field -> checks.add(new ArrayCheck(field, Dsl.ALL, -1)));
  }

  Contents contents() {
    List<Metric.Statistic> statistics = List.copyOf(plan.statistics().keySet());
    return new Contents(
        dimensions,
        metrics,
        statistics,
        checks,
        grouping,
        grouping instanceof BucketLayout.Ranked ? plan.ranking().orElseThrow() : null);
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
        aggregations.set(VALUES + i, JsonTrees.onField("value_count", check.field().name()));
      }
    }
    plan.elements()
        .ifPresent(
            field -> aggregations.set(ELEMENTS, JsonTrees.onField("value_count", field.name())));
    boolean hasFilters = metrics.stream().anyMatch(metric -> !metric.filter().equals(Dsl.ALL));
    if (dimensions.isEmpty() ? hasFilters : grouping instanceof BucketLayout.FirstKeys) {
      // Nothing else would show that a _doc_count field has inflated the counts.
      aggregations.set(MATCHES, count(Dsl.ALL));
    }
    if (grouping instanceof BucketLayout.Ranked ranked && ranked.boundsOthers()) {
      plan.ranking()
          .filter(ranking -> ranking.part() == Metric.Part.SUM)
          .map(ranking -> ranking.metric().field())
          .ifPresent(summed -> aggregations.set(LEAST, JsonTrees.onField("min", summed.name())));
    }
    if (!doubts.equals(Dsl.NONE)) {
      aggregations.set(DOUBTFUL, count(plan.scan().onlyInGroup(doubts)));
    }

    ObjectNode body = Searches.countBody(filter);
    if (plan.readsSource()) {
      MappedField list = plan.elements().orElseThrow();
      String type = list.type() == FieldType.IP ? "ip" : "keyword";
      body.putObject("runtime_mappings").putObject(list.name()).put("type", type);
    }
    return aggregations.isEmpty() ? body : body.set("aggs", aggregations);
  }

  private ObjectNode byFields() {
    List<Dimension.OfField> fields = plan.fields();
    if (grouping instanceof BucketLayout.Composite || grouping instanceof BucketLayout.FirstKeys) {
      return composite();
    }
    List<BucketLayout.Level> levels =
        grouping instanceof BucketLayout.Ranked ranked
            ? List.of(level(ranked))
            : ((BucketLayout.Nested) grouping).levels();
    ObjectNode aggregations = belowFields(fields.size());
    for (int i = levels.size() - 1; i >= 0; i--) {
      BucketLayout.Level level = levels.get(i);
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

  private BucketLayout.Level level(BucketLayout.Ranked ranked) {
    ObjectNode options =
        Dsl.object()
            .put("size", ranked.size())
            .put("shard_size", ranked.shardSize())
            .put("show_term_doc_count_error", true);
    options
        .putArray("order")
        .add(plan.ranking().orElseThrow().order(metrics))
        .addObject()
        .put("_key", ranked.tiesDescend().orElse(false) ? "desc" : "asc");
    return new BucketLayout.Level(0, options);
  }

  private ObjectNode composite() {
    List<Dimension.OfField> fields = plan.fields();
    // The NULL groups come last, because the first groups are taken as a sample of the rest.
    ObjectNode plain = Dsl.object().put("missing_order", "last");
    List<BucketLayout.Level> levels =
        grouping instanceof BucketLayout.FirstKeys first
            ? first.levels()
            : IntStream.range(0, fields.size())
                .mapToObj(i -> new BucketLayout.Level(i, plain))
                .toList();
    ObjectNode buckets = Dsl.object();
    ArrayNode sources =
        buckets.putObject("composite").put("size", grouping.size()).putArray("sources");
    for (BucketLayout.Level level : levels) {
      Dimension.OfField field = fields.get(level.dimension()).asSource();
      ObjectNode options = field.options().put("missing_bucket", true).setAll(level.options());
      sources
          .addObject()
          .putObject(DIMENSION + level.dimension())
          .set(field.aggregation(), options);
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
        String parent = Metric.NAME + metrics.indexOf(Metric.documents(metric.filter()));
        (isFiltered ? unfiltered.withObjectProperty(parent).withObjectProperty("aggs") : unfiltered)
            .set(Metric.NAME + i, metric.aggregation());
      } else if (isFiltered) {
        unfiltered.set(Metric.NAME + i, count(metric.filter()));
      }
    }
    return unfiltered;
  }

  private ObjectNode count(JsonNode filter) {
    return around(Dsl.object().set("filter", filter), documentCount());
  }

  private ObjectNode documentCount() {
    return plan.precautions().countsDocuments()
        ? Dsl.object().set(DOCUMENTS, JsonTrees.onField("value_count", "_index"))
        : Dsl.object();
  }

  private static ObjectNode around(ObjectNode buckets, ObjectNode inside) {
    return inside.isEmpty() ? buckets : buckets.set("aggs", inside);
  }
}
