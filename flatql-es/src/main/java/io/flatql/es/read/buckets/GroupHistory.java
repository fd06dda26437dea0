package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.read.scan.GroupScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the last aggregate of the same shape turned out to need. Its literals may have differed, so
 * this only decides the first request, and every reply is checked as usual.
 *
 * @param groups how many there were
 * @param values about how many keys each field had; none if that is not known
 * @param ranges into which the scan was cut, if it was
 */
record GroupHistory(
    long groups, List<Long> values, @Nullable KeyRanges ranges, RequestFallbacks precautions) {
  static final GroupHistory NONE = new GroupHistory(0, List.of(), null, RequestFallbacks.NONE);

  /** What tells aggregates of different shapes apart: their fields, but not their literals. */
  static String shapeOf(BucketPlan plan, GroupScan scan) {
    StringBuilder shape = new StringBuilder(scan.query().group().names().get(0));
    plan.fields().forEach(field -> shape.append(field.options()).append(field.field().type()));
    for (Metric metric : plan.metrics()) {
      shape.append(metric.kind()).append(metric.field() == null ? "" : metric.field().name());
      appendNames(metric.filter(), shape);
    }
    shape.append(plan.proofs());
    appendNames(scan.filter(), shape);
    return shape.toString();
  }

  private static void appendNames(JsonNode query, StringBuilder shape) {
    query.fieldNames().forEachRemaining(name -> shape.append(' ').append(name));
    query.forEach(child -> appendNames(child, shape));
  }
}
