package io.flatql.es.read.buckets;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a reply says of one metric in the bucket that is being read. */
final class MetricValues {
  /** Below this, a double holds every integer. */
  static final double EXACT_INTEGERS = 0x1p53;

  /** A sum that is this share of its terms' magnitudes still has eleven good digits. */
  private static final double LEAST_SHARE_LEFT = 0x1p-16;

  private final Metric metric;
  private long count;
  private double sum;
  private double min;
  private double max;
  private @Nullable Object first;

  MetricValues(Metric metric) {
    this.metric = metric;
  }

  long count() {
    return count;
  }

  void setCount(long documents) {
    count = documents;
  }

  double magnitude() {
    return Math.max(Math.abs(min), Math.abs(max));
  }

  /** A statistic as the cluster ranks by it; NaN for NULL. */
  double ranked(Metric.Part part) {
    return switch (part) {
      case COUNT -> (double) count;
      case SUM -> count == 0 ? Double.NaN : sum;
      case MIN -> count == 0 ? Double.NaN : min;
      case MAX -> count == 0 ? Double.NaN : max;
      case AVG -> sum / (double) count;
    };
  }

  void clear() {
    count = 0;
    sum = 0;
    min = 0;
    max = 0;
    first = null;
  }

  /** Reads one member of the metric's object, at whose value the parser stands. */
  void read(String name, JsonParser parser) throws IOException {
    switch (name) {
      case "count", "doc_count" -> count = parser.getLongValue();
      case "sum" -> sum = parser.getValueAsDouble();
      case "min" -> min = parser.getValueAsDouble();
      case "max" -> max = parser.getValueAsDouble();
      case "value" -> {
        count = parser.currentToken() == JsonToken.VALUE_NULL ? 0 : 1;
        min = parser.getValueAsDouble();
        max = min;
      }
      case "values" -> {
        JsonNode value = parser.<JsonNode>readValueAsTree().at("/0/value");
        count = value.isNumber() ? 1 : 0;
        max = value.asDouble();
      }
      case "hits" -> {
        JsonNode value = parser.<JsonNode>readValueAsTree().at("/hits/0/sort/0");
        count = value.isMissingNode() ? 0 : 1;
        first = value.isTextual() ? value.asText() : sorted(value.asLong());
      }
      default -> parser.skipChildren();
    }
  }

  /** Whether the statistic is an integer that a double may have rounded, or has overflowed. */
  boolean isRounded(Metric.Statistic statistic) {
    if (statistic.part() == Metric.Part.COUNT || first != null) {
      return false;
    }
    if (statistic.type().isFloating()) {
      return statistic.part() == Metric.Part.SUM && (!Double.isFinite(sum) || hasCancelled());
    }
    if (statistic.part() != Metric.Part.SUM) {
      return magnitude() >= EXACT_INTEGERS;
    }
    // With one sign, no partial sum is larger than the whole.
    return (min >= 0 || max <= 0 ? Math.abs(sum) : magnitude() * (double) count) >= EXACT_INTEGERS;
  }

  void appendTo(VectorBuilder column, Metric.Part part) {
    double value = part == Metric.Part.SUM ? sum : part == Metric.Part.MIN ? min : max;
    if (part == Metric.Part.COUNT) {
      ((LongVector.Builder) column).append(count);
    } else if (count == 0) {
      column.appendNull();
    } else if (first != null) {
      column.appendValue(first);
    } else if (column instanceof DoubleVector.Builder numbers) {
      numbers.append(part == Metric.Part.SUM ? value : asCell(field(), value));
    } else {
      ((LongVector.Builder) column)
          .append(
              column.type().isTimestamp()
                  ? TimeUnit.MILLISECONDS.toMicros((long) value)
                  : (long) value);
    }
  }

  /** The cluster multiplies a scaled float by the inverse of its factor, where a cell divides. */
  static double asCell(MappedField field, double value) {
    return field.type() == FieldType.SCALED_FLOAT
        ? (double) Math.round(value * field.scalingFactor()) / field.scalingFactor()
        : value;
  }

  /** Whether rounded longs of both signs have left a sum in which their errors could show. */
  private boolean hasCancelled() {
    double most = magnitude() * (double) count;
    return field().type() == FieldType.LONG
        && min < 0
        && most >= EXACT_INTEGERS
        && Math.abs(sum) < most * LEAST_SHARE_LEFT;
  }

  private Object sorted(long value) {
    return field().type() == FieldType.DATE_NANOS ? Instant.EPOCH.plusNanos(value) : (Object) value;
  }

  private MappedField field() {
    return Objects.requireNonNull(metric.field());
  }
}
