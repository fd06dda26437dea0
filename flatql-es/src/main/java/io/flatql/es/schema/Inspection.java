package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement's look at the documents of a table, for what the mappings do not say: which fields
 * hold arrays, and which were mapped late. It leaves out the indices that time filters rule out.
 */
final class Inspection {
  private final TableSchema schema;
  private final ListSampler sampler;
  private final LateFields lateFields;

  /** Finds the indices still to look at, by the time filter of each scan. */
  private final Map<Optional<JsonNode>, Supplier<List<ConcreteIndex>>> pending = new HashMap<>();

  private final Set<Optional<JsonNode>> finished = new HashSet<>();

  Inspection(TableSchema schema, Requests requests, Set<Capability> capabilities) {
    this.schema = schema;
    this.sampler = new ListSampler(schema, requests, capabilities);
    this.lateFields = new LateFields(schema, requests, capabilities);
  }

  /** Starts to find the indices within the filter, unless all is known of these columns. */
  void begin(@Nullable JsonNode timeFilter, Collection<String> columns) {
    boolean isFinished = finished.contains(Optional.ofNullable(timeFilter));
    if (!isFinished
        && (!sampler.unsampled(schema.indices()).isEmpty() || lateFields.anyUnchecked(columns))) {
      pending.computeIfAbsent(
          Optional.ofNullable(timeFilter), filter -> sampler.indicesWithin(timeFilter));
    }
  }

  /** Whether no index has been sampled yet. */
  boolean isFirst() {
    return sampler.unsampled(schema.indices()).size() == schema.indices().size();
  }

  /** Notes in the schema what the documents show, and says whether there was anything to ask. */
  boolean finish(Collection<String> columns) {
    for (Map.Entry<Optional<JsonNode>, Supplier<List<ConcreteIndex>>> scan : pending.entrySet()) {
      List<ConcreteIndex> indices = scan.getValue().get();
      sampler.sample(sampler.unsampled(indices));
      lateFields.check(indices, columns);
      if (indices.size() < schema.indices().size()) {
        scan.getKey().ifPresent(filter -> checkTimesOfAll(columns, filter));
      }
    }
    finished.addAll(pending.keySet());
    pending.clear();
    return !finished.isEmpty();
  }

  /** Samples every index, whether or not that was done before. */
  void sampleAgain() {
    sampler.sample(schema.indices());
  }

  /** A filter may have ruled an index out only because its time is itself a late field there. */
  private void checkTimesOfAll(Collection<String> columns, JsonNode filter) {
    for (String column : columns) {
      try {
        lateFields.check(
            schema.indices().stream()
                .filter(index -> mayBeLateTime(index, column, filter))
                .toList(),
            List.of(column));
      } catch (ClusterException ignored) {
        // An index that is ruled out may not fail the statement.
      }
    }
  }

  private static boolean mayBeLateTime(ConcreteIndex index, String column, JsonNode filter) {
    MappedField field = index.mapping().field(column);
    return field != null
        && field.type().isDate()
        && (filter.findValue(field.name()) != null
            || filter.findValuesAsText("field").contains(field.name()))
        && index.mapping().invitesLateValues(field);
  }
}
