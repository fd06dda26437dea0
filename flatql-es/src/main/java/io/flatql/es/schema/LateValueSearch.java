package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Looks through one shard for values that its index lacks. Once a document has a field in the
 * index, every later one has too. So it first finds each field's first indexed document, and then
 * reads all that are older. Where those are too many to read, the field is taken to be late.
 */
final class LateValueSearch {
  private static final int FIRST_PAGE = 256;
  private static final int PAGE = 10_000;
  private static final long NEVER = Long.MAX_VALUE;
  private static final long SLACK = 64;

  private final String target;
  private final ConcreteIndex index;
  private final int shard;

  /** The leaves whose first indexed document is still to be found. */
  private final Set<Leaf> unplaced;

  /** The leaves still in doubt, each with the sequence number from which it is not. */
  private final Map<Leaf, Long> doubted = new LinkedHashMap<>();

  private final Set<Leaf> neverIndexed = new HashSet<>();
  private final Map<String, Long> lateColumns = new HashMap<>();
  private long next;

  LateValueSearch(String target, ConcreteIndex index, int shard, List<Leaf> leaves) {
    this.target = target;
    this.index = index;
    this.shard = shard;
    this.unplaced = new LinkedHashSet<>(leaves);
  }

  ConcreteIndex index() {
    return index;
  }

  boolean isDone() {
    return unplaced.isEmpty() && doubted.isEmpty();
  }

  /** The columns that may be in {@code _source} alone, each below some sequence number. */
  Map<String, Long> lateColumns() {
    return lateColumns;
  }

  /** If so, no document that has yet to become visible is older than the leaf's mapping. */
  boolean isIndexed(Leaf leaf) {
    return !neverIndexed.contains(leaf);
  }

  Request request(long mostDocuments) {
    ObjectNode body =
        Dsl.object().put("size", pageSize()).put("track_total_hits", false).put("_source", false);
    body.putArray("sort").add(Dsl.SEQUENCE_NUMBER);
    List<JsonNode> wanted = new ArrayList<>();
    ObjectNode bool = body.putObject("query").putObject("bool");
    for (Leaf leaf : unplaced.isEmpty() ? doubted.keySet() : unplaced) {
      bool.withArrayProperty("should").add(Dsl.named(leaf.name(), leaf.indexed()));
      if (unplaced.isEmpty()) {
        body.withArrayProperty("fields").add(leaf.pattern());
        wanted.add(Dsl.and(Dsl.sequenceNumbers(next, end(leaf)), Dsl.not(leaf.indexed())));
      } else {
        wanted.add(leaf.indexed());
      }
    }
    if (unplaced.isEmpty() && next == 0) {
      body.put("track_total_hits", mostDocuments + 1);
    }
    // A role may grant an alias and not the indices behind it.
    bool.set("filter", Dsl.and(Dsl.inIndices(List.of(index.name()), 1), Dsl.or(wanted)));
    return Request.to(Api.SEARCH, target)
        .withParameter("preference", "_shards:" + shard)
        .withParameter("allow_partial_search_results", false)
        .withParameter(
            "filter_path", "hits.total,hits.hits.sort,hits.hits.fields,hits.hits.matched_queries")
        .withBody(body);
  }

  /** Takes the reply to the last {@link #request}. */
  void accept(JsonNode reply, long mostDocuments) {
    JsonNode hits = reply.at("/hits/hits");
    boolean isLast = hits.size() < pageSize();
    if (!unplaced.isEmpty()) {
      place(hits, isLast);
      return;
    }
    for (JsonNode hit : hits) {
      if (hit.has("fields")) {
        Set<String> indexed = indexedIn(hit);
        giveUp(leaf -> !indexed.contains(leaf.name()) && leaf.isIn(hit.path("fields")));
      }
      next = number(hit) + 1;
    }
    if (reply.at("/hits/total/value").asLong() > mostDocuments) {
      giveUp(leaf -> end(leaf) > mostDocuments);
    }
    doubted.values().removeIf(end -> isLast || end <= next);
  }

  private void place(JsonNode hits, boolean isLast) {
    for (JsonNode hit : hits) {
      Set<String> indexed = indexedIn(hit);
      for (Leaf leaf : List.copyOf(unplaced)) {
        if (indexed.contains(leaf.name())) {
          unplaced.remove(leaf);
          doubted.put(leaf, safelyAfter(number(hit)));
        }
      }
    }
    if (isLast) {
      unplaced.forEach(leaf -> doubted.put(leaf, NEVER));
      neverIndexed.addAll(unplaced);
      unplaced.clear();
    }
  }

  /**
   * Leaves room for writes that raced the change, and for shards that a shrink has merged. A power
   * of two lets like indices be searched together.
   */
  private static long safelyAfter(long first) {
    return 2 * Long.highestOneBit(first + first / 4 + SLACK);
  }

  private void giveUp(Predicate<Leaf> isLate) {
    for (Leaf leaf : doubted.keySet().stream().filter(isLate).toList()) {
      lateColumns.merge(leaf.column(), end(leaf), Math::max);
      doubted.remove(leaf);
    }
  }

  private long end(Leaf leaf) {
    return Objects.requireNonNull(doubted.get(leaf));
  }

  private int pageSize() {
    return Math.min(next == 0 ? FIRST_PAGE : PAGE, index.maxResultWindow());
  }

  private static Set<String> indexedIn(JsonNode hit) {
    Set<String> names = new HashSet<>();
    hit.path("matched_queries").forEach(name -> names.add(name.asText()));
    return names;
  }

  private static long number(JsonNode hit) {
    return hit.at("/sort/0").asLong();
  }
}
