package io.flatql.es.read.buckets;

import static io.flatql.es.read.buckets.BucketRequest.COMPOSITE;
import static io.flatql.es.read.buckets.BucketRequest.DIMENSION;
import static io.flatql.es.read.buckets.BucketRequest.DOCUMENTS;
import static io.flatql.es.read.buckets.BucketRequest.DOUBTFUL;
import static io.flatql.es.read.buckets.BucketRequest.HOLDERS;
import static io.flatql.es.read.buckets.BucketRequest.LEAST;
import static io.flatql.es.read.buckets.BucketRequest.MATCHES;
import static io.flatql.es.read.buckets.BucketRequest.NULLS;
import static io.flatql.es.read.buckets.BucketRequest.VALUES;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.es.client.Reply;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reply to a {@link BucketRequest}: a row for each innermost bucket, and its flaws. */
final class Buckets {
  private static final String ERROR = "doc_count_error_upper_bound";

  private final BucketRequest.Contents contents;
  private final List<Dimension> dimensions;
  private final int fields;
  private final List<Metric.Statistic> statistics;
  private final List<VectorBuilder> columns = new ArrayList<>();

  /** The positions of the dimensions and of the metrics, by the names of their aggregations. */
  private final Map<String, Integer> dimensionsByName = new HashMap<>();

  private final Map<String, MetricValues> metricsByName = new HashMap<>();
  private final List<MetricValues> metrics;
  private final List<MetricValues> metricOfStatistic = new ArrayList<>();
  private final @Nullable MetricValues ownCount;
  private final @Nullable Object[] keys;
  private final long[] valuesOfMetric;
  private final ObjectNode envelope = Dsl.object();
  private final ObjectNode checks = Dsl.object();
  private final BucketOrder.Entries entries = new BucketOrder.Entries();
  private long errorOfBucket;
  private int rowCount;
  private long documents;
  private boolean overflowed;
  private boolean hasRoundedExtreme;
  private double largestInRoundedSum;

  private Buckets(BucketRequest.Contents contents) {
    this.contents = contents;
    this.dimensions = contents.dimensions();
    this.fields = (int) dimensions.stream().filter(Dimension.OfField.class::isInstance).count();
    this.statistics = contents.statistics();
    List<Metric> asked = contents.metrics();
    this.metrics = Items.map(asked, MetricValues::new);
    metrics.forEach(metric -> metricsByName.put(Metric.NAME + metricsByName.size(), metric));
    this.ownCount = metricsByName.get(Metric.NAME + asked.indexOf(Metric.documents(Dsl.ALL)));
    for (Dimension dimension : dimensions) {
      dimensionsByName.put(DIMENSION + columns.size(), columns.size());
      columns.add(VectorBuilder.of(dimension.key().type(), 16));
    }
    for (Metric.Statistic statistic : statistics) {
      metricOfStatistic.add(metrics.get(asked.indexOf(statistic.metric())));
      columns.add(VectorBuilder.of(statistic.type(), 16));
    }
    this.keys = new Object[dimensions.size()];
    this.valuesOfMetric = new long[metrics.size()];
  }

  static Buckets decode(BucketRequest.Contents contents, Reply reply) {
    Buckets buckets = new Buckets(contents);
    try (JsonParser parser = reply.parser()) {
      parser.nextToken();
      buckets.readReply(parser);
    } catch (IOException e) {
      throw Reply.malformed(e);
    }
    return buckets;
  }

  /** The keys of the dimensions, and then the statistics. It may be called once. */
  Batch rows() {
    return new Batch(Items.map(columns, VectorBuilder::build), rowCount);
  }

  JsonNode envelope() {
    return envelope;
  }

  long matches() {
    return Searches.total(envelope);
  }

  /** How many groups all the documents would form, if the rest are like those that came. */
  long expectedGroups() {
    return (long) ((double) rowCount * (double) matches() / (double) Math.max(1, documents));
  }

  /** Whether there are more groups than were asked for. */
  boolean overflowed() {
    return overflowed;
  }

  long doubtfulDocuments() {
    return count(DOUBTFUL);
  }

  /**
   * Whether each document, or each element of a list, was counted once, with at most one value of
   * each field. An array or a {@code _doc_count} can only raise these sums, so they cannot cancel
   * out.
   */
  boolean countsAddUp() {
    boolean addsUp =
        (contents.grouping() instanceof BucketLayout.FirstKeys
                || documents + entries.otherDocuments
                    == checks.path(BucketRequest.ELEMENTS).path("value").asLong(matches()))
            && (!checks.has(MATCHES) || count(MATCHES) == matches());
    for (int i = 0; i < contents.checks().size(); i++) {
      BucketRequest.ArrayCheck check = contents.checks().get(i);
      long values =
          check.metric() < 0
              ? checks.path(VALUES + i).path("value").asLong()
              : valuesOfMetric[check.metric()];
      long counted = count(HOLDERS + i);
      addsUp &= values == (check.countsAbsences() ? matches() - counted : counted);
    }
    return addsUp;
  }

  /** Whether the buckets that came are exact, though there may be others. */
  boolean isSound() {
    return countsAddUp() && !hasRoundedExtreme && largestInRoundedSum == 0;
  }

  /** The buckets of a ranked reply. */
  BucketOrder.Entries entries() {
    return entries;
  }

  /** Whether a ranking by a sum, which is to bound other sums, met a value below zero. */
  boolean hasNegativeValue() {
    return checks.path(LEAST).path("value").asDouble() < 0;
  }

  boolean hasRoundedExtreme() {
    return hasRoundedExtreme;
  }

  /** The largest magnitude that went into a sum that is not exact, or 0 if all are. */
  double largestInRoundedSum() {
    return largestInRoundedSum;
  }

  private long count(String name) {
    JsonNode bucket = checks.path(name);
    return (bucket.has(DOCUMENTS) ? bucket.get(DOCUMENTS).path("value") : bucket.path("doc_count"))
        .asLong();
  }

  private void readReply(JsonParser parser) throws IOException {
    boolean aggregated = false;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals("aggregations")) {
        aggregated = true;
        readBucket(parser, 0, -1, matches());
      } else {
        envelope.set(name, parser.readValueAsTree());
      }
    }
    if (!aggregated && dimensions.isEmpty()) {
      endRow(matches());
    }
  }

  /**
   * Reads a bucket, whose key comes before what it holds.
   *
   * @param depth how many dimensions it and the buckets around it have keys of
   * @param dimension whose key it has, or -1 for none or for those of a composite
   */
  private void readBucket(JsonParser parser, int depth, int dimension, long knownCount)
      throws IOException {
    long count = knownCount;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      switch (name) {
        case "key" -> readKey(parser, dimension);
        case ERROR -> errorOfBucket = parser.getLongValue();
        case "doc_count" -> count = parser.getLongValue();
        case DOCUMENTS -> count = readValue(parser);
        case COMPOSITE -> readBuckets(parser, fields, -1);
        case NULLS -> {
          Arrays.fill(keys, null);
          readBucket(parser, fields == 1 ? 1 : 0, -1, 0);
        }
        default -> readAggregation(parser, name, depth);
      }
    }
    if (depth == dimensions.size()) {
      endRow(count);
    }
  }

  private void readAggregation(JsonParser parser, String name, int depth) throws IOException {
    MetricValues metric = metricsByName.get(name);
    Integer dimension = dimensionsByName.get(name);
    if (metric != null) {
      readMetric(parser, metric);
    } else if (dimension != null) {
      readBuckets(parser, depth + 1, dimension);
    } else if (depth == 0) {
      checks.set(name, parser.readValueAsTree());
    } else {
      parser.skipChildren();
    }
  }

  private void readBuckets(JsonParser parser, int depth, int dimension) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        long position = 0;
        for (; parser.nextToken() == JsonToken.START_OBJECT; position++) {
          if (dimension >= fields) {
            keys[dimension] = position;
          }
          readBucket(parser, depth, dimension, 0);
        }
        // A composite aggregation does not say whether it has more.
        overflowed |= dimension < 0 && position >= contents.grouping().size();
      } else if (name.equals("sum_other_doc_count")) {
        entries.otherDocuments += parser.getLongValue();
        overflowed |= entries.otherDocuments > 0;
      } else if (name.equals(ERROR)) {
        entries.error = parser.getLongValue();
      } else {
        parser.skipChildren();
      }
    }
  }

  private void readKey(JsonParser parser, int dimension) throws IOException {
    if (dimension >= 0) {
      keys[dimension] = key(parser, dimensions.get(dimension));
      return;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      Integer position = dimensionsByName.get(name);
      if (position == null) {
        throw new IOException("a key that was not asked for");
      }
      boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
      keys[position] = isNull ? null : key(parser, dimensions.get(position));
    }
  }

  private void readMetric(JsonParser parser, MetricValues metric) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      MetricValues inner =
          parser.nextToken() == JsonToken.START_OBJECT ? metricsByName.get(name) : null;
      if (inner != null) {
        readMetric(parser, inner);
      } else if (name.equals(DOCUMENTS)) {
        metric.setCount(readValue(parser));
      } else {
        metric.read(name, parser);
      }
    }
  }

  private void endRow(long count) {
    if (count > 0) {
      if (ownCount != null) {
        ownCount.setCount(count);
      }
      for (int i = 0; i < keys.length; i++) {
        columns.get(i).appendValue(keys[i]);
      }
      for (int i = 0; i < statistics.size(); i++) {
        append(statistics.get(i), metricOfStatistic.get(i), columns.get(keys.length + i));
      }
      BucketOrder ranking = contents.ranking();
      // The NULL group is not ranked, and is always whole.
      if (ranking != null && keys[0] != null) {
        double value =
            metrics.get(contents.metrics().indexOf(ranking.metric())).ranked(ranking.part());
        entries.ranked.add(
            new BucketOrder.Entry(rowCount, ranking.score(value), errorOfBucket, count));
      }
      documents += count;
      rowCount++;
    }
    for (int i = 0; i < valuesOfMetric.length; i++) {
      valuesOfMetric[i] += metrics.get(i).count();
      metrics.get(i).clear();
    }
  }

  private void append(Metric.Statistic statistic, MetricValues values, VectorBuilder column) {
    values.appendTo(column, statistic.part());
    if (values.isRounded(statistic)) {
      if (statistic.part() == Metric.Part.SUM) {
        largestInRoundedSum = Math.max(largestInRoundedSum, values.magnitude());
      } else {
        hasRoundedExtreme = true;
      }
    }
  }

  private static long readValue(JsonParser parser) throws IOException {
    return parser.<JsonNode>readValueAsTree().path("value").asLong();
  }

  private static Object key(JsonParser parser, Dimension dimension) throws IOException {
    SqlType type = dimension.key().type();
    if (type == ScalarType.VARCHAR || type == ScalarType.IP) {
      return parser.getText();
    }
    if (type.isFloating() && dimension instanceof Dimension.OfField by) {
      return MetricValues.asCell(by.field(), parser.getDoubleValue());
    }
    if (parser.currentToken().isBoolean()) {
      return parser.getBooleanValue();
    }
    return type.isTimestamp()
        ? Instant.ofEpochMilli(parser.getLongValue())
        : Long.valueOf(parser.getLongValue());
  }
}
