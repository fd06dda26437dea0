package io.flatql.es.late;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.LateDocuments.Fault;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The comparisons of one search, as aggregations. In each shard, a sampler takes the first
 * documents that lack some field in the index, and another takes the first that have one. Only
 * their {@code _source} is read, so a field that every document has costs almost nothing.
 *
 * @param fieldCount how many fields the whole check compares, over all of its searches
 */
record ComparisonAggregations(List<FieldComparison> all, int fieldCount) {
  private static final String LACKING = "lacking";
  private static final String HAVING = "having";
  private static final String SAMPLE = "sample";

  /** Extra values show in nearly every older document that has the field, so few are read. */
  private static final int HAVING_SHARE = 8;

  private static final int FIELDS_PER_SEARCH = 100;

  /** Splits the comparisons into as many searches as they need. */
  static List<ComparisonAggregations> inBatches(List<FieldComparison> all) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + FIELDS_PER_SEARCH)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + FIELDS_PER_SEARCH)))
        .map(batch -> new ComparisonAggregations(batch, all.size()))
        .toList();
  }

  List<CheckedIndex> indices() {
    Map<String, CheckedIndex> byName = new TreeMap<>();
    all.forEach(each -> each.indices().forEach(index -> byName.put(index.name(), index)));
    return List.copyOf(byName.values());
  }

  int shards() {
    return indices().stream().mapToInt(index -> index.index().shards()).sum();
  }

  boolean isSynthetic() {
    return all.stream().anyMatch(FieldComparison::isSynthetic);
  }

  /** Matches the documents that a mark in {@code _ignored} makes likely to be late. */
  JsonNode marked() {
    Set<String> names = new TreeSet<>();
    all.forEach(comparison -> names.addAll(comparison.tellingMarks()));
    List<CheckedIndex> indices = indices();
    int maxTerms = indices.stream().mapToInt(each -> each.index().maxTermsCount()).min().orElse(1);
    return Dsl.ignoredAny(names, maxTerms);
  }

  /**
   * The search of a window.
   *
   * @param grouping the aggregation whose buckets each get all the comparisons
   * @param numbers how many sequence numbers of late documents to list for each field and bucket
   */
  ObjectNode search(DocumentWindow window, ObjectNode grouping, int numbers) {
    ObjectNode search = Dsl.object().put("size", 0).put("track_total_hits", false);
    search.put("terminate_after", window.visited()).set("query", window.query());
    ObjectNode group = search.putObject("aggs").putObject("groups").setAll(grouping);
    ObjectNode aggs = group.putObject("aggs");
    int indexCount = indices().size();
    List<JsonNode> lacking = Items.map(all, each -> each.lacking(indexCount));
    List<JsonNode> having = Items.map(all, each -> each.having(indexCount));
    ObjectNode ofLacking = addSample(aggs, LACKING, lacking, window.read());
    ObjectNode ofHaving = addSample(aggs, HAVING, having, 1 + window.read() / HAVING_SHARE);
    for (int i = 0; i < all.size(); i++) {
      FieldComparison comparison = all.get(i);
      comparison.declareSourceFields(search.withObjectProperty("runtime_mappings"));
      comparison.askForMissing(addFilter(ofLacking, name(i), lacking.get(i)), window, numbers);
      comparison.askForExtra(addFilter(ofHaving, name(i), having.get(i)), numbers > 0);
      addFilter(aggs, name(i), comparison.ignoring(indexCount));
    }
    return search;
  }

  /** Reads what one bucket of a reply shows of the comparison at a position. */
  FieldEvidence evidence(int position, JsonNode bucket, DocumentWindow window) {
    FieldComparison comparison = all.get(position);
    JsonNode lacking = bucket.path(LACKING).path(SAMPLE).path(name(position));
    JsonNode having = bucket.path(HAVING).path(SAMPLE).path(name(position));
    Set<Fault> faults = comparison.faults(lacking, having);
    if (count(bucket.path(name(position))) > 0) {
      faults.add(Fault.IGNORED);
    }
    boolean isExhaustive =
        count(bucket) < window.visited()
            && count(bucket.path(LACKING)) == count(bucket.path(LACKING).path(SAMPLE));
    return comparison.evidence(faults, lacking, count(having) > 0, isExhaustive);
  }

  static long count(JsonNode bucket) {
    return bucket.path("doc_count").asLong();
  }

  /** Adds a {@code filter} aggregation, and returns the object for its own aggregations. */
  static ObjectNode addFilter(ObjectNode aggs, String name, JsonNode query) {
    return aggs.putObject(name).<ObjectNode>set("filter", query).putObject("aggs");
  }

  private static ObjectNode addSample(ObjectNode aggs, String name, List<JsonNode> any, int size) {
    ObjectNode sample = addFilter(aggs, name, Dsl.or(any)).putObject(SAMPLE);
    sample.putObject("sampler").put("shard_size", size);
    return sample.putObject("aggs");
  }

  private static String name(int position) {
    return "field" + position;
  }
}
