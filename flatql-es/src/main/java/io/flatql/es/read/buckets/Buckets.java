package io.flatql.es.read.buckets;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The reply to a {@link BucketPlan}'s request: a row per bucket, and whether they are exact. */
final class Buckets {
  static final String GROUPS = "groups";
  static final String KEY = "key";
  static final String NULLS = "nulls";
  static final String DOUBTFUL = "doubtful";
  static final String METRIC = "metric";
  static final String HAVING = "having";

  /** Below this, a double holds every integer. */
  private static final double EXACT_INTEGERS = 0x1p53;

  /** A key. It has an interval if its buckets are a histogram's. */
  record Level(Symbol key, String field, FieldType type, @Nullable ObjectNode interval) {}

  /** The number of a field's values, and perhaps their statistics. */
  record Metric(
      String field, Symbol count, Symbol sum, Symbol min, Symbol max, boolean hasStatistics) {
    static Metric of(String field, SqlType type) {
      SqlType sum = type.isFloating() ? ScalarType.DOUBLE : ScalarType.BIGINT;
      return new Metric(
          field,
          new Symbol("count", ScalarType.BIGINT),
          new Symbol("sum", sum),
          new Symbol("min", type),
          new Symbol("max", type),
          false);
    }

    Metric withStatistics() {
      return new Metric(field, count, sum, min, max, true);
    }
  }

  private final List<Level> levels;
  private final List<Metric> metrics;
  private final List<Symbol> layout = new ArrayList<>();
  private final List<VectorBuilder> columns;
  private final @Nullable Object[] keys;
  private final long[] values;
  private final Map<String, Integer> keyPositions = new HashMap<>();
  private final Map<String, Integer> metricPositions = new HashMap<>();
  private final ObjectNode envelope = JsonNodeFactory.instance.objectNode();
  private final ObjectNode checks = JsonNodeFactory.instance.objectNode();
  private long documents;
  private boolean overflowed;
  private boolean rounded;

  private Buckets(List<Level> levels, Symbol documents, List<Metric> metrics) {
    this.levels = levels;
    this.metrics = metrics;
    for (Level level : levels) {
      keyPositions.put(KEY + layout.size(), layout.size());
      layout.add(level.key());
    }
    layout.add(documents);
    for (Metric metric : metrics) {
      metricPositions.put(METRIC + metricPositions.size(), metricPositions.size());
      layout.addAll(List.of(metric.count(), metric.sum(), metric.min(), metric.max()));
    }
    columns = Items.map(layout, column -> VectorBuilder.of(column.type(), 16));
    keys = new Object[levels.size()];
    values = new long[metrics.size()];
  }

  static Buckets decode(
      Reply reply, int size, List<Level> levels, Symbol documents, List<Metric> metrics) {
    Buckets buckets = new Buckets(levels, documents, metrics);
    try (JsonParser parser = reply.parser()) {
      parser.nextToken();
      buckets.readReply(parser);
    } catch (IOException e) {
      throw Reply.malformed(e);
    }
    // A composite aggregation does not say whether it has more.
    buckets.overflowed |= levels.size() > 1 && buckets.rowCount() >= size;
    return buckets;
  }

  List<Symbol> layout() {
    return layout;
  }

  Batch rows() {
    return new Batch(Items.map(columns, VectorBuilder::build), rowCount());
  }

  /** How many groups all the documents would form, if the rest are like those that came. */
  long expectedGroups() {
    return (long) ((double) rowCount() * Searches.total(envelope) / Math.max(1, documents));
  }

  JsonNode envelope() {
    return envelope;
  }

  /** Whether there are more groups than were asked for. */
  boolean overflowed() {
    return overflowed;
  }

  boolean hasDoubtfulDocuments() {
    return checks.path(DOUBTFUL).path("doc_count").asLong() > 0;
  }

  /**
   * Whether no number was rounded, and each document was counted once with one value per field. An
   * array or a {@code _doc_count} upsets those sums.
   */
  boolean isExact() {
    return !rounded
        && columns.stream().allMatch(column -> column.length() == rowCount())
        && documents == Searches.total(envelope)
        && IntStream.range(0, values.length)
            .allMatch(i -> values[i] == checks.path(HAVING + i).path("doc_count").asLong());
  }

  private void readReply(JsonParser parser) throws IOException {
    boolean aggregated = false;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals("aggregations")) {
        aggregated = true;
        readAggregations(parser);
      } else {
        envelope.set(name, parser.readValueAsTree());
      }
    }
    if (!aggregated && levels.isEmpty() && metrics.isEmpty()) {
      endRow(Searches.total(envelope));
    }
  }

  private void readAggregations(JsonParser parser) throws IOException {
    long total = Searches.total(envelope);
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      Integer metric = metricPositions.get(name);
      if (levels.isEmpty() && metric != null && total > 0) {
        readMetric(parser, metric);
      } else if (!levels.isEmpty() && name.equals(GROUPS)) {
        readGroups(parser);
      } else if (!levels.isEmpty() && name.equals(NULLS)) {
        readBucket(parser);
      } else {
        checks.set(name, parser.readValueAsTree());
      }
    }
    if (levels.isEmpty()) {
      endRow(total);
    }
  }

  private void readGroups(JsonParser parser) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          readBucket(parser);
        }
      } else if (name.equals("sum_other_doc_count")) {
        overflowed |= parser.getLongValue() > 0;
      } else {
        parser.skipChildren();
      }
    }
  }

  /** A bucket's key and count come before its statistics. */
  private void readBucket(JsonParser parser) throws IOException {
    Arrays.fill(keys, null);
    long count = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      Integer metric = metricPositions.get(name);
      if (name.equals(KEY)) {
        readKeys(parser);
      } else if (name.equals("doc_count")) {
        count = parser.getLongValue();
      } else if (metric != null && count > 0) {
        readMetric(parser, metric);
      } else {
        parser.skipChildren();
      }
    }
    endRow(count);
  }

  private void readKeys(JsonParser parser) throws IOException {
    if (keys.length == 1) {
      keys[0] = key(parser, levels.get(0).key().type());
      return;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      Integer position = keyPositions.get(name);
      if (position == null) {
        throw new IOException("a key that was not asked for");
      }
      keys[position] =
          parser.nextToken() == JsonToken.VALUE_NULL
              ? null
              : key(parser, levels.get(position).key().type());
    }
  }

  private int rowCount() {
    return columns.get(levels.size()).length();
  }

  private void readMetric(JsonParser parser, int position) throws IOException {
    long count = 0;
    double sum = 0;
    double min = 0;
    double max = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      switch (name) {
        case "count", "value" -> count = parser.getLongValue();
        case "sum" -> sum = parser.getValueAsDouble();
        case "min" -> min = parser.getValueAsDouble();
        case "max" -> max = parser.getValueAsDouble();
        default -> parser.skipChildren();
      }
    }
    values[position] += count;
    Metric metric = metrics.get(position);
    SqlType type = metric.min().type();
    double reach = Math.max(Math.abs(min), Math.abs(max)) * (type.isTimestamp() ? 1 : count);
    rounded |= type.isFloating() ? !Double.isFinite(sum) : reach >= EXACT_INTEGERS;
    int first = levels.size() + 1 + 4 * position;
    boolean present = count > 0 && metric.hasStatistics();
    ((LongVector.Builder) columns.get(first)).append(count);
    append(columns.get(first + 1), sum, present);
    append(columns.get(first + 2), min, present);
    append(columns.get(first + 3), max, present);
  }

  private static void append(VectorBuilder column, double value, boolean present) {
    if (!present) {
      column.appendNull();
    } else if (column instanceof DoubleVector.Builder floating) {
      floating.append(value);
    } else {
      ((LongVector.Builder) column)
          .append(
              column.type().isTimestamp()
                  ? TimeUnit.MILLISECONDS.toMicros((long) value)
                  : (long) value);
    }
  }

  private void endRow(long count) {
    if (count > 0) {
      for (int i = 0; i < keys.length; i++) {
        columns.get(i).appendValue(keys[i]);
      }
      ((LongVector.Builder) columns.get(keys.length)).append(count);
      documents += count;
    }
  }

  private static Object key(JsonParser parser, SqlType type) throws IOException {
    if (type.isTextual()) {
      return parser.getText();
    }
    if (type.isFloating()) {
      return parser.getDoubleValue();
    }
    if (parser.currentToken().isBoolean()) {
      return parser.getBooleanValue();
    }
    return type.isTimestamp()
        ? Instant.ofEpochMilli(parser.getLongValue())
        : Long.valueOf(parser.getLongValue());
  }
}
