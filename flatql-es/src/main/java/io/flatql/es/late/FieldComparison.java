package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.LateDocuments;
import io.flatql.es.mapping.LateDocuments.Fault;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares one field's {@code _source} with its index entries, in the indices that map it alike.
 *
 * <p>A runtime field without a script reads {@code _source} on the node, so only counts come back.
 * It cannot read objects, and from 9.2 on it reads nothing from a synthetic source under the name
 * that it has here. For those, a few documents are fetched as examples too.
 *
 * @param hasDocValuesEverywhere whether every index of the table can count the field's values
 */
record FieldComparison(
    CheckedField probe, List<CheckedIndex> indices, boolean hasDocValuesEverywhere) {
  private static final String EXAMPLES = "examples";
  private static final String IN_INDEX = "in_index";
  private static final String IN_SOURCE = "in_source";
  private static final String NOT_IN_SOURCE = "not_in_source";
  private static final String LATE = "late";
  private static final int MOST_EXAMPLES = 32;

  boolean isSynthetic() {
    return probe.field().origin() == ValueOrigin.SYNTHETIC_SOURCE;
  }

  JsonNode lacking(int searchedIndices) {
    return within(probe.lacking(), searchedIndices);
  }

  JsonNode having(int searchedIndices) {
    boolean isOwn = probe.field().equals(probe.owner()) && probe.isScalar();
    return within(isOwn ? Dsl.exists(probe.key()) : probe.indexed(), searchedIndices);
  }

  /** Matches the documents with a mark in {@code _ignored} that the mapping does not explain. */
  JsonNode ignoring(int searchedIndices) {
    return within(Dsl.or(Items.map(probe.marks(), Dsl::ignored)), searchedIndices);
  }

  /** The unexplained marks, and those of a field, or its object, that was over the field limit. */
  List<String> tellingMarks() {
    List<String> marks = new ArrayList<>(probe.marks());
    if (indices.stream().anyMatch(index -> index.index().mapping().settings().dropsFields())) {
      String path = probe.field().root() + ".";
      for (int dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
        marks.add(path.substring(0, dot));
      }
    }
    return marks;
  }

  void declareSourceFields(ObjectNode runtimeMappings) {
    String type = isNumeric() ? "double" : "keyword";
    sourceFields().forEach(name -> runtimeMappings.putObject(name).put("type", type));
  }

  /** Adds the aggregations for documents that lack the field in the index. */
  void askForMissing(ObjectNode aggs, DocumentWindow window, int numbers) {
    List<String> fields = sourceFields();
    for (int i = 0; i < fields.size(); i++) {
      aggs.putObject(IN_SOURCE + i).putObject("value_count").put("field", fields.get(i));
    }
    if (needsExamples()) {
      askForExamples(aggs, Math.min(MOST_EXAMPLES, window.read()));
    }
    if (numbers > 1 && !fields.isEmpty()) {
      ObjectNode late =
          ComparisonAggregations.addFilter(aggs, LATE, Dsl.or(Items.map(fields, Dsl::exists)));
      late.withObject("/numbers/terms").put("field", Dsl.SEQUENCE_NUMBER).put("size", numbers);
      late.withObject("/last/max").put("field", Dsl.SEQUENCE_NUMBER);
    }
  }

  /** Adds the aggregations for documents that have the field in the index. */
  void askForExtra(ObjectNode aggs, boolean withExample) {
    if (!probe.canShowExtraValues()) {
      return;
    }
    String source = sourceFields().get(0);
    aggs.putObject(NOT_IN_SOURCE).putObject("missing").put("field", source);
    aggs.putObject(IN_SOURCE).putObject("value_count").put("field", source);
    if (hasDocValuesEverywhere) {
      aggs.putObject(IN_INDEX).putObject("value_count").put("field", probe.key());
    }
    if (probe.canShowCoercion()) {
      JsonNode whole = Dsl.not(Dsl.ignored(probe.key()));
      askForExamples(ComparisonAggregations.addFilter(aggs, "whole", whole), MOST_EXAMPLES);
    }
    if (withExample) {
      askForExamples(aggs.withObjectProperty(NOT_IN_SOURCE).putObject("aggs"), 1);
    }
  }

  /** Reads the replies to {@link #askForMissing} and {@link #askForExtra}. */
  Set<Fault> faults(JsonNode lacking, JsonNode having) {
    Set<Fault> faults = EnumSet.noneOf(Fault.class);
    if (IntStream.range(0, sourceFields().size()).anyMatch(i -> value(lacking, IN_SOURCE + i) > 0)
        || examples(lacking).findAny().isPresent()) {
      faults.add(Fault.MISSING);
    }
    JsonNode notInSource = having.path(NOT_IN_SOURCE);
    // An example with a value shows that the runtime field is blind, and not that values are extra.
    if ((ComparisonAggregations.count(notInSource) > 0
            || value(having, IN_INDEX) > value(having, IN_SOURCE))
        && examples(notInSource).findAny().isEmpty()) {
      faults.add(Fault.EXTRA);
    }
    if (examples(having.path("whole")).anyMatch(this::needsCoercion)) {
      faults.add(Fault.COERCED);
    }
    return faults;
  }

  /** Adds to the faults what the reply to {@link #askForMissing} says of where they are. */
  FieldEvidence evidence(
      Set<Fault> faults, JsonNode lacking, boolean isIndexed, boolean isExhaustive) {
    JsonNode late = lacking.path(LATE);
    List<Long> numbers =
        Items.map(late.at("/numbers/buckets").findValues("key"), JsonNode::longValue);
    LateDocuments seen =
        late.at("/numbers/sum_other_doc_count").asLong() > 0
            ? LateDocuments.missingBelow(late.at("/last/value").asLong() + 1)
            : LateDocuments.missingAt(numbers);
    boolean hasSeenAll =
        isExhaustive && (ComparisonAggregations.count(late) > 0 || !faults.contains(Fault.MISSING));
    return new FieldEvidence(faults, seen, hasSeenAll, isIndexed);
  }

  /**
   * The runtime fields that read the source paths. Under a path's own name, one would hide the
   * indexed field that it is compared with. Elasticsearch ignores trailing dots when it follows the
   * name into {@code _source}, so those make other names for the path, one for each type.
   */
  private List<String> sourceFields() {
    String dots = isNumeric() ? ".." : ".";
    return probe.isScalar() ? Items.map(probe.sourcePaths(), path -> path + dots) : List.of();
  }

  private boolean isNumeric() {
    return probe.field().type().sqlType().isNumeric();
  }

  private boolean needsExamples() {
    return !probe.sourcePaths().isEmpty() && (isSynthetic() || !probe.isScalar());
  }

  private boolean needsCoercion(JsonNode value) {
    return value.isTextual()
        || (probe.field().type().sqlType().isInteger() && value.asDouble() % 1 != 0);
  }

  private void askForExamples(ObjectNode aggs, int size) {
    int allowed =
        indices.stream().mapToInt(each -> each.index().profile().maxTopHits()).min().orElse(size);
    ObjectNode hits = aggs.putObject(EXAMPLES).putObject("top_hits");
    probe.sourcePaths().forEach(hits.put("size", Math.min(size, allowed)).putArray("_source")::add);
  }

  private Stream<JsonNode> examples(JsonNode bucket) {
    return bucket.path(EXAMPLES).findValues("_source").stream().flatMap(probe::valuesIn);
  }

  private JsonNode within(JsonNode query, int searchedIndices) {
    return Dsl.and(CheckedIndex.query(indices, searchedIndices), query);
  }

  private static long value(JsonNode bucket, String name) {
    return bucket.path(name).path("value").asLong();
  }
}
