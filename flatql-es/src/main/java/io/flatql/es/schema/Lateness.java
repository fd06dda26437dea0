package io.flatql.es.schema;

import io.flatql.es.mapping.MappingSettings.LateField;
import io.flatql.planner.collect.Items;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What is known of the late fields of one index. It outlives changes to the mapping. Thread-safe.
 */
final class Lateness {
  /** A table's name belongs to what was found, since it may be a filtered alias. */
  private record Column(String target, String name) {}

  private record Stretch(String target, int shard, String leaf) {}

  private final Map<Column, UUID> checkedMappings = new ConcurrentHashMap<>();
  private final Map<Stretch, Long> cleared = new ConcurrentHashMap<>();
  private final Map<String, Long> unindexedBelow = new ConcurrentHashMap<>();
  private volatile boolean mayHaveChanged;

  /** The columns that were not checked under the mapping with this digest. */
  List<String> unchecked(String target, UUID mapping, Collection<String> columns) {
    return columns.stream()
        .filter(name -> !mapping.equals(checkedMappings.get(new Column(target, name))))
        .toList();
  }

  void markChecked(String target, UUID mapping, List<String> columns) {
    columns.forEach(name -> checkedMappings.put(new Column(target, name), mapping));
  }

  /** Whether the cluster has been asked, and did not say that the mapping is as it was created. */
  boolean mayHaveChanged() {
    return mayHaveChanged;
  }

  void markChanged() {
    mayHaveChanged = true;
  }

  /** The sequence number below which the shard is known to have no late value of the leaf. */
  long clearedBelow(String target, int shard, Leaf leaf) {
    return cleared.getOrDefault(new Stretch(target, shard, leaf.name()), 0L);
  }

  void markCleared(String target, int shard, Leaf leaf, long below) {
    cleared.merge(new Stretch(target, shard, leaf.name()), below, Math::max);
  }

  /** Notes that documents below a sequence number may be older than the leaf's mapping. */
  void markLate(Leaf leaf, long below) {
    unindexedBelow.merge(leaf.column(), below, Math::max);
  }

  List<LateField> lateFields() {
    return Items.map(
        List.copyOf(unindexedBelow.entrySet()),
        late -> new LateField(late.getKey(), late.getValue()));
  }
}
