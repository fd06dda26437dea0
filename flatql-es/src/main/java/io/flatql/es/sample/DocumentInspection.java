package io.flatql.es.sample;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.catalog.IndexNotes;
import io.flatql.es.catalog.IndexPruning;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.es.late.CheckedIndex;
import io.flatql.es.late.LateDocumentCheck;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.planner.collect.Items;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Samples a table's documents for what the mappings do not say: which fields hold arrays, and which
 * documents are older than their mapping. It leaves out the indices that time filters rule out.
 *
 * <p>It takes three steps, so that the last overlaps the statement's own first read: {@link #begin}
 * asks which indices a scan reads, {@link #sample} samples those and starts the check for late
 * documents, and {@link #finish} waits for that check.
 */
public final class DocumentInspection {
  private final TableSchema schema;
  private final Requests requests;
  private final ClusterProfile profile;
  private final ListSampler sampler;
  private final boolean canCheck;

  /** Finds the indices still to look at, by the time filter of each scan. */
  private final Map<Optional<JsonNode>, Supplier<List<ConcreteIndex>>> pending = new HashMap<>();

  private final Set<Optional<JsonNode>> sampled = new HashSet<>();
  private final Deque<LateDocumentCheck> checks = new ArrayDeque<>();
  private final Deque<LateDocumentCheck> checksOfRuledOut = new ArrayDeque<>();

  public DocumentInspection(
      TableSchema schema, ListSampler sampler, Requests requests, ClusterProfile profile) {
    this.schema = schema;
    this.requests = requests;
    this.profile = profile;
    this.sampler = sampler;
    this.canCheck = profile.can(Capability.AGGREGATIONS) && profile.can(Capability.RUNTIME_FIELDS);
  }

  /** Starts to find the indices within the filter, unless all is known of these columns. */
  public void begin(@Nullable JsonNode timeFilter, Collection<String> columns) {
    if (!sampled.contains(Optional.ofNullable(timeFilter))
        && (!sampler.unsampled(schema.indices()).isEmpty() || isAnyUnsettled(columns))) {
      pending.computeIfAbsent(
          Optional.ofNullable(timeFilter),
          filter -> IndexPruning.indicesWithin(schema, timeFilter, requests));
    }
  }

  /** Whether no index has been sampled yet. */
  public boolean isFirst() {
    return sampler.unsampled(schema.indices()).size() == schema.indices().size();
  }

  /** Samples what {@link #begin} asked for, and says whether there was ever anything to ask. */
  public boolean sample(Collection<String> columns) {
    pending.forEach(
        (timeFilter, within) -> {
          List<ConcreteIndex> indices = within.get();
          sampler.sample(sampler.unsampled(indices));
          if (canCheck) {
            // The two checks share two searches. Outside data streams, whose time is never late,
            // the order of storage is close to that of age.
            boolean isShared =
                timeFilter.isPresent() && checkTimesOutside(indices, columns, timeFilter.get());
            checks.add(start(indices, columns, isShared));
          }
        });
    sampled.addAll(pending.keySet());
    pending.clear();
    return !sampled.isEmpty();
  }

  /** Waits for the checks that {@link #sample} started, which note what they find in the schema. */
  public void finish() {
    while (!checks.isEmpty()) {
      // A check that fails stays, so that it fails the statement whoever waits for it.
      checks.element().finish();
      checks.remove();
    }
    while (!checksOfRuledOut.isEmpty()) {
      try {
        checksOfRuledOut.remove().finish();
      } catch (ClusterException ignored) {
        // An index that is ruled out may not fail the statement.
      }
    }
  }

  /** Samples every index, whether or not that was done before. */
  public void sampleAgain() {
    sampler.sample(schema.indices());
  }

  /**
   * A filter may have ruled an index out only because the time was mapped late there. Returns
   * whether a search was sent to find that out.
   */
  private boolean checkTimesOutside(
      List<ConcreteIndex> within, Collection<String> columns, JsonNode filter) {
    Set<String> names = Set.copyOf(Items.map(within, ConcreteIndex::name));
    List<ConcreteIndex> ruledOut =
        schema.indices().stream()
            .filter(index -> !names.contains(index.name()))
            .filter(index -> index.mapping().invitesLateDocuments())
            .toList();
    List<String> times = columns.stream().filter(column -> isTimeIn(filter, column)).toList();
    LateDocumentCheck check = start(ruledOut, times, true);
    checksOfRuledOut.add(check);
    return check.hasSearches();
  }

  private boolean isTimeIn(JsonNode filter, String column) {
    return schema.fields(column).stream()
        .filter(field -> field.type().isDate())
        .anyMatch(
            field ->
                filter.findValue(field.name()) != null
                    || filter.findValuesAsText("field").contains(field.name()));
  }

  private LateDocumentCheck start(
      List<ConcreteIndex> indices, Collection<String> columns, boolean isBrief) {
    LateDocumentCheck check =
        new LateDocumentCheck(schema.target(), schema.indices(), requests, profile);
    check.start(Items.map(indices, this::checked), columns, isBrief);
    return check;
  }

  private boolean isAnyUnsettled(Collection<String> columns) {
    return canCheck
        && schema.indices().stream()
            .anyMatch(index -> !checked(index).unsettled(schema.target(), columns).isEmpty());
  }

  private CheckedIndex checked(ConcreteIndex index) {
    IndexNotes notes = schema.notes(index);
    return new CheckedIndex(
        index, schema.version(index).digest(), schema.age(), notes.sourceBytes(), notes.findings());
  }
}
