package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Requests;
import io.flatql.es.late.IndexFindings.Progress;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Checks some columns of a table for documents that are older than their mapping. It costs one
 * round trip unless it finds some, and a column is checked once for each state of the mapping.
 */
public final class LateDocumentCheck {
  /** The searches of some comparisons, one for each window. */
  private record Batch(
      ComparisonAggregations comparisons,
      List<DocumentWindow> windows,
      List<CompletableFuture<Reply>> replies) {}

  /** The probes that one column of one index needs. */
  private record Column(CheckedIndex index, String name, List<CheckedField> probes) {}

  private final CheckSearches searches;
  private final List<ConcreteIndex> table;
  private final List<Column> columns = new ArrayList<>();
  private final List<Batch> batches = new ArrayList<>();

  /**
   * A check with nothing to do yet.
   *
   * @param target the name to search
   * @param table all the indices behind that name
   */
  public LateDocumentCheck(
      String target, List<ConcreteIndex> table, Requests requests, ClusterProfile profile) {
    this.searches = new CheckSearches(target, table.size(), requests, profile);
    this.table = table;
  }

  /**
   * Sends the searches for the columns that are not settled in these indices.
   *
   * @param isBrief whether to make do with one search, in the order of storage
   */
  public void start(List<CheckedIndex> indices, Collection<String> names, boolean isBrief) {
    boolean canQueryNested = searches.profile().can(Capability.EXPENSIVE_QUERIES);
    Map<List<Object>, List<CheckedField>> known = new HashMap<>();
    Map<CheckedField, Set<CheckedIndex>> byProbe = new LinkedHashMap<>();
    boolean isRepeat = true;
    for (CheckedIndex index : indices) {
      IndexMapping mapping = index.index().mapping();
      for (String name : index.unsettled(searches.table(), names)) {
        List<CheckedField> probes =
            known.computeIfAbsent(
                List.of(mapping, name), key -> CheckedField.of(name, mapping, canQueryNested));
        MappedField field = mapping.field(name);
        // A refusal lapses, and a nested field must be checked then.
        if (canQueryNested || field == null || field.members().isEmpty()) {
          columns.add(new Column(index, name, probes));
        }
        probes.forEach(
            probe -> byProbe.computeIfAbsent(probe, key -> new LinkedHashSet<>()).add(index));
        isRepeat &= index.progress(searches.table(), name) == Progress.PROVISIONAL;
      }
    }
    List<FieldComparison> all = new ArrayList<>();
    byProbe.forEach(
        (probe, some) ->
            all.add(new FieldComparison(probe, List.copyOf(some), isCountable(probe))));
    for (ComparisonAggregations batch : ComparisonAggregations.inBatches(all)) {
      List<DocumentWindow> windows =
          isBrief || isRepeat
              ? DocumentWindow.stored(batch)
              : DocumentWindow.oldestThenStored(batch);
      ObjectNode grouping = CheckSearches.together();
      batches.add(
          new Batch(
              batch,
              windows,
              Items.map(
                  windows,
                  window -> searches.send(batch.indices(), batch.search(window, grouping, 0)))));
    }
  }

  /** Whether {@link #start} sent anything. */
  public boolean hasSearches() {
    return !batches.isEmpty();
  }

  /** Waits for the replies, and adds to the indices' findings. If it fails, nothing is settled. */
  public void finish() {
    Set<CheckedField> neverIndexed = new HashSet<>();
    for (Batch batch : batches) {
      List<JsonNode> totals = Items.map(batch.replies, reply -> searches.buckets(reply).path(0));
      List<FieldComparison> faulty = new ArrayList<>();
      for (int position = 0; position < batch.comparisons.all().size(); position++) {
        FieldComparison comparison = batch.comparisons.all().get(position);
        FieldEvidence evidence = FieldEvidence.NONE;
        for (int i = 0; i < totals.size(); i++) {
          evidence =
              evidence.and(
                  batch.comparisons.evidence(position, totals.get(i), batch.windows.get(i)));
        }
        if (!evidence.faults().isEmpty()) {
          faulty.add(comparison);
        }
        if (!evidence.isIndexed()) {
          neverIndexed.add(comparison.probe());
        }
      }
      if (!faulty.isEmpty()) {
        new LateIndexLocator(searches, new ComparisonAggregations(faulty, faulty.size()))
            .locate(batch.windows);
      }
    }
    columns.forEach(column -> settle(column, neverIndexed));
  }

  /**
   * Until some document has a field in the index, or the index has been refreshed, older documents
   * with the field may not be visible yet.
   */
  private void settle(Column column, Set<CheckedField> neverIndexed) {
    CheckedIndex index = column.index;
    boolean isProvisional =
        index.index().mapping().invitesLateDocuments()
            && column.probes.stream().anyMatch(neverIndexed::contains)
            && !index.isRefreshed();
    Progress progress = isProvisional ? Progress.PROVISIONAL : Progress.CHECKED;
    index.findings().setProgress(searches.table(), column.name, index.mappingDigest(), progress);
  }

  /**
   * An aggregation fails in an index that cannot aggregate its field, even one that is left out.
   */
  private boolean isCountable(CheckedField probe) {
    return probe.field().type() != FieldType.FLATTENED_KEY
        && table.stream()
            .allMatch(
                index -> {
                  MappedField field = index.mapping().searched(probe.key());
                  return field == null
                      ? !index.profile().refusesUnmappedFields()
                      : field.hasDocValues() && !field.isCounter();
                });
  }
}
