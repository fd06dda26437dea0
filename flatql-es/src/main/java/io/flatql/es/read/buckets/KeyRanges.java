package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.decode.Place;
import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.Estimates;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.Hints;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.IpAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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

  /** A key, and about how many values it has. */
  record Widest(Buckets.Level key, long values) {}

  private final List<Buckets.Level> keys;
  private final Searches searches;
  private final Hints hints;
  private final String kind;

  KeyRanges(List<Buckets.Level> keys, Searches searches) {
    this.keys = keys.stream().filter(key -> canCut(key, searches)).toList();
    this.searches = searches;
    this.hints = searches.hints();
    this.kind =
        "ranges of "
            + Items.map(
                this.keys,
                (Buckets.Level key) -> key.field() + " " + key.type() + " " + key.interval());
  }

  /** The ranges that the same scan needed a moment ago, or none. */
  List<GroupScan> remembered(GroupScan scan) {
    return hints
        .get(kind, scan.filter())
        .map(cut -> between(scan, keys.get(cut.path("key").asInt()), cut.path("bounds")))
        .orElse(List.of());
  }

  /** The key with the most values, unless no key can be cut. There are at least as many groups. */
  Optional<Widest> widest(GroupScan scan) {
    List<LongSupplier> counts = Items.map(keys, (Buckets.Level key) -> countValues(scan, key));
    return IntStream.range(0, keys.size())
        .mapToObj(i -> new Widest(keys.get(i), counts.get(i).getAsLong()))
        .max(Comparator.comparingLong(Widest::values));
  }

  /** Two or more ranges of the key, or none if it has too few values. */
  List<GroupScan> cut(GroupScan scan, Widest widest, long expectedGroups, int groupsPerRange) {
    Buckets.Level key = widest.key();
    Comparator<String> order =
        switch (key.type()) {
          case KEYWORD -> CodePoints.ORDER;
          case IP -> Comparator.comparing(IpAddress::of);
          default -> Comparator.comparingLong(Long::parseLong);
        };
    List<String> sample = sample(scan, key).distinct().sorted(order).toList();
    long wanted = Math.max(expectedGroups, widest.values()) / groupsPerRange + 1;
    int ranges = (int) Math.min(sample.size(), Math.max(2, wanted));
    if (ranges < 2) {
      return List.of();
    }
    ObjectNode cut = Dsl.object().put("key", keys.indexOf(key));
    ArrayNode bounds = cut.putArray("bounds");
    IntStream.range(1, ranges)
        .forEach(i -> bounds.add(sample.get((int) ((long) i * sample.size() / ranges))));
    hints.put(kind, scan.filter(), cut, Hints.BRIEFLY);
    return between(scan, key, bounds);
  }

  private static boolean canCut(Buckets.Level key, Searches searches) {
    return (key.type() == FieldType.KEYWORD && searches.can(Capability.STRING_RANGES))
        || key.type().sqlType().isInteger()
        || key.type() == FieldType.IP
        || key.type() == FieldType.DATE;
  }

  /** A histogram's buckets are far fewer than its values, and are taken to be few. */
  private LongSupplier countValues(GroupScan scan, Buckets.Level key) {
    return key.interval() == null
        ? new Estimates(searches).distinct(scan.filter(), key.field())
        : () -> 1;
  }

  private Stream<String> sample(GroupScan scan, Buckets.Level key) {
    ObjectNode body =
        Dsl.object()
            .put("size", Math.min(SAMPLE, searches.maxResultWindow()))
            .put("track_total_hits", false)
            .put("stored_fields", "_none_");
    ObjectNode shuffled =
        body.putObject("query").putObject("function_score").put("boost_mode", "replace");
    shuffled.putObject("random_score");
    shuffled.set("query", scan.filter());
    body.putArray("docvalue_fields").add(formatted(key, Dsl.object().put("field", key.field())));
    JsonNode hits =
        searches.awaitTree(searches.send("sample of keys", searches.pinned(body))).at("/hits/hits");
    return StreamSupport.stream(hits.spliterator(), false)
        .map(hit -> hit.path("fields").path(key.field()).path(0))
        .filter(JsonNode::isValueNode)
        .map(JsonNode::asText)
        .filter(CodePoints::ordersAsUtf16);
  }

  /** The first range also holds the documents that have no key. */
  private static List<GroupScan> between(GroupScan scan, Buckets.Level key, JsonNode bounds) {
    List<GroupScan> ranges = new ArrayList<>();
    ranges.add(scan.within(Dsl.not(range(key, Dsl.object().set("gte", bounds.get(0))))));
    for (int i = 0; i < bounds.size(); i++) {
      ObjectNode limits = Dsl.object().set("gte", bounds.get(i));
      ranges.add(
          scan.within(
              range(key, bounds.has(i + 1) ? limits.set("lt", bounds.get(i + 1)) : limits)));
    }
    return ranges;
  }

  private static JsonNode range(Buckets.Level key, ObjectNode limits) {
    return Dsl.object().set("range", Dsl.object().set(key.field(), formatted(key, limits)));
  }

  private static ObjectNode formatted(Buckets.Level key, ObjectNode options) {
    return key.type() == FieldType.DATE ? options.put("format", Place.DATE_FORMAT) : options;
  }
}
