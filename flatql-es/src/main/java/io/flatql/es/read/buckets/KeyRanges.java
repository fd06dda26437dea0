package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Request;
import io.flatql.es.decode.HitLocation;
import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.type.IpAddress;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Ranges of one key that cut a scan into parts, each with few enough groups for one request. Each
 * document is in one range, so the cost of all the requests grows in step with the documents.
 *
 * @param bounds where each range but the first starts, in order
 */
record KeyRanges(MappedField field, List<String> bounds) {
  private static final int SAMPLE = 1_000;

  /** The order in which ranges of the field go, if the cluster can search for them. */
  static Optional<Comparator<String>> order(MappedField field, Searches searches) {
    FieldType type = field.type();
    if (type == FieldType.KEYWORD && searches.can(Capability.STRING_RANGES)) {
      return Optional.of(CodePoints.ORDER);
    }
    if (type == FieldType.IP) {
      return Optional.of(Comparator.comparing(IpAddress::of));
    }
    boolean isExact =
        type.sqlType().isInteger()
            || type == FieldType.DOUBLE
            || type == FieldType.FLOAT
            || type.isDate();
    return isExact ? Optional.of(Comparator.comparing(BigDecimal::new)) : Optional.empty();
  }

  /** About {@code wanted} ranges, from a random sample. There is one if the key has one value. */
  static KeyRanges sample(GroupScan scan, MappedField field, long wanted) {
    Searches searches = scan.searches();
    ObjectNode body =
        Dsl.object()
            .put("size", Math.min(SAMPLE, searches.maxResultWindow()))
            .put("track_total_hits", false)
            .put("stored_fields", "_none_");
    ObjectNode shuffled =
        body.putObject("query").putObject("function_score").put("boost_mode", "replace");
    shuffled.putObject("random_score");
    shuffled.set("query", scan.filter());
    body.putArray("docvalue_fields").add(formatted(field, Dsl.object().put("field", field.name())));
    Request request = searches.pinned(body).withPurpose(RequestPurpose.SAMPLE);
    JsonNode hits = searches.awaitTree(searches.send("sample of keys", request)).at("/hits/hits");
    Set<String> distinct = new TreeSet<>(order(field, searches).orElseThrow());
    for (JsonNode hit : hits) {
      JsonNode value = hit.path("fields").path(field.name()).path(0);
      if (value.isValueNode() && CodePoints.ordersAsUtf16(value.asText())) {
        distinct.add(value.asText());
      }
    }
    List<String> values = List.copyOf(distinct);
    int ranges = (int) Math.min(values.size(), Math.max(2, wanted));
    return new KeyRanges(
        field,
        IntStream.range(1, ranges).mapToObj(i -> values.get(i * values.size() / ranges)).toList());
  }

  /** The scan in each range. The first also holds the documents that have no key. */
  List<GroupScan> cut(GroupScan scan) {
    List<GroupScan> parts = new ArrayList<>();
    // Excluding the later ranges would make the cluster walk all of their terms once more.
    JsonNode lowest = range(Dsl.object().put("lt", bounds.get(0)));
    parts.add(scan.within(Dsl.or(List.of(lowest, Dsl.not(Dsl.exists(field.name()))))));
    for (int i = 0; i < bounds.size(); i++) {
      ObjectNode limits = Dsl.object().put("gte", bounds.get(i));
      parts.add(
          scan.within(range(i + 1 < bounds.size() ? limits.put("lt", bounds.get(i + 1)) : limits)));
    }
    return parts;
  }

  private JsonNode range(ObjectNode limits) {
    return Dsl.object().set("range", Dsl.object().set(field.name(), formatted(field, limits)));
  }

  private static ObjectNode formatted(MappedField field, ObjectNode options) {
    return field.type().isDate() ? options.put("format", HitLocation.DATE_FORMAT) : options;
  }
}
