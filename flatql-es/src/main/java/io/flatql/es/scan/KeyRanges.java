package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.decode.Place;
import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.pushdown.Capability;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Cuts a scan into ranges of a key, each with few enough groups for one request. Each document is
 * in one range, so the cost of all the requests grows in step with the documents.
 */
final class KeyRanges {
  private static final int SAMPLE = 1_000;

  private final Buckets.Level key;
  private final Searches searches;
  private final Hints hints;

  KeyRanges(Buckets.Level key, Searches searches) {
    this.key = key;
    this.searches = searches;
    this.hints = Hints.of(searches.table());
  }

  /** The ranges that the same scan needed a moment ago, or none. */
  List<GroupScan> remembered(GroupScan scan) {
    return hints
        .get(searches.table(), kind(), scan.filter())
        .map(bounds -> between(scan, bounds))
        .orElse(List.of());
  }

  /** Two or more ranges, or none if the key cannot be cut. */
  List<GroupScan> cut(GroupScan scan, int groupsPerRange) {
    boolean isText = key.type() == FieldType.KEYWORD && searches.can(Capability.STRING_RANGES);
    if (!isText && !key.type().sqlType().isInteger() && key.type() != FieldType.DATE) {
      return List.of();
    }
    LongSupplier groups = new Estimates(searches).distinct(scan.filter(), key.field());
    Comparator<String> order =
        isText ? CodePoints.ORDER : Comparator.comparingLong(Long::parseLong);
    List<String> sample = sample(scan).distinct().sorted(order).toList();
    long wanted = key.interval() == null ? groups.getAsLong() / groupsPerRange + 1 : 0;
    int ranges = (int) Math.min(sample.size(), Math.max(2, wanted));
    if (ranges < 2) {
      return List.of();
    }
    ArrayNode bounds = Json.array();
    IntStream.range(1, ranges)
        .forEach(i -> bounds.add(sample.get((int) ((long) i * sample.size() / ranges))));
    hints.put(searches.table(), kind(), scan.filter(), bounds);
    return between(scan, bounds);
  }

  private Stream<String> sample(GroupScan scan) {
    ObjectNode body =
        Dsl.object()
            .put("size", Math.min(SAMPLE, searches.maxResultWindow()))
            .put("track_total_hits", false)
            .put("stored_fields", "_none_");
    ObjectNode shuffled =
        body.putObject("query").putObject("function_score").put("boost_mode", "replace");
    shuffled.putObject("random_score");
    shuffled.set("query", scan.filter());
    body.putArray("docvalue_fields").add(formatted(Dsl.object().put("field", key.field())));
    JsonNode hits =
        searches.awaitTree(searches.send("sample of keys", searches.pinned(body))).at("/hits/hits");
    return StreamSupport.stream(hits.spliterator(), false)
        .map(hit -> hit.path("fields").path(key.field()).path(0))
        .filter(JsonNode::isValueNode)
        .map(JsonNode::asText);
  }

  /** The first range also holds the documents that have no key. */
  private List<GroupScan> between(GroupScan scan, JsonNode bounds) {
    List<GroupScan> ranges = new ArrayList<>();
    ranges.add(scan.within(Dsl.not(range(Dsl.object().set("gte", bounds.get(0))))));
    for (int i = 0; i < bounds.size(); i++) {
      ObjectNode limits = Dsl.object().set("gte", bounds.get(i));
      ranges.add(
          scan.within(range(bounds.has(i + 1) ? limits.set("lt", bounds.get(i + 1)) : limits)));
    }
    return ranges;
  }

  private JsonNode range(ObjectNode limits) {
    return Dsl.object().set("range", Dsl.object().set(key.field(), formatted(limits)));
  }

  private ObjectNode formatted(ObjectNode options) {
    return key.type() == FieldType.DATE ? options.put("format", Place.DATE_FORMAT) : options;
  }

  private String kind() {
    return "ranges of " + key.field() + " " + key.type() + " " + key.interval();
  }
}
