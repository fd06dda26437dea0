package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.Request;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks through one shard for values that its index lacks. Once a document has a field in the
 * index, every later one has too. So it first finds each field's first indexed document, and then
 * reads all that are older. Where those are too many to read, the field is taken to be late.
 */
final class LateValueSearch {
  private static final int FIRST_PAGE = 256;
  private static final int PAGE = 4_096;
  private static final long NEVER = Long.MAX_VALUE;
  private static final long SLACK = 64;
  private static final long MOST_DOCUMENTS = 1_000_000;

  /** So many are read whatever the other shards have taken. */
  private static final long FEW_DOCUMENTS = 1_000;

  /** The documents that the searches of one statement may still read. */
  static final class Allowance {
    private long left = MOST_DOCUMENTS;

    private boolean take(long documents) {
      boolean fits = documents <= left;
      left -= fits ? documents : 0;
      return fits;
    }
  }

  private final String target;
  private final ConcreteIndex index;
  private final int shard;
  private final Lateness notes;

  /** The leaves whose first indexed document is still to be found. */
  private final Set<Leaf> unplaced;

  /** The leaves still in doubt, each with the sequence number from which it is not. */
  private final Map<Leaf, Long> doubted = new LinkedHashMap<>();

  /** The late ones, for a look past that number: a shrink mixes the numbers of several shards. */
  private final Map<Leaf, Long> late = new LinkedHashMap<>();

  private final Set<String> neverIndexed = new HashSet<>();
  private String searched;
  private long next;

  LateValueSearch(
      String target, ConcreteIndex index, int shard, List<Leaf> leaves, Lateness notes) {
    this.target = target;
    this.index = index;
    this.searched = index.name();
    this.shard = shard;
    this.notes = notes;
    this.unplaced = new LinkedHashSet<>(leaves);
  }

  ConcreteIndex index() {
    return index;
  }

  boolean isDone() {
    return unplaced.isEmpty() && doubted.isEmpty() && late.isEmpty();
  }

  /** Whether the documents that have yet to become visible cannot change what was found. */
  boolean isSettled(@Nullable MappedField column) {
    return column == null || !neverIndexed.contains(column.root());
  }

  /** A role may grant an alias and not the indices behind it. Says whether this is a change. */
  boolean goThroughTable() {
    boolean isChange = !searched.equals(target);
    searched = target;
    return isChange;
  }

  Request request() {
    IndexGroup group = new IndexGroup(List.of(index));
    ObjectNode body;
    if (!unplaced.isEmpty()) {
      body = Leaf.search(group, unplaced, Leaf::indexed, pageSize());
    } else if (!doubted.isEmpty()) {
      body =
          Leaf.search(
              group, doubted.keySet(), leaf -> lacking(leaf, start(leaf), end(leaf)), pageSize());
      Leaf.askForValues(doubted.keySet(), body);
      if (next == 0) {
        body.put("track_total_hits", MOST_DOCUMENTS + 1);
      }
    } else {
      body =
          Leaf.search(
              group,
              late.keySet(),
              leaf -> lacking(leaf, late.getOrDefault(leaf, 0L), NEVER),
              FIRST_PAGE);
      Leaf.askForValues(late.keySet(), body);
    }
    body.putArray("sort").add(Dsl.SEQUENCE_NUMBER);
    String hit = ",hits.hits.";
    return Request.to(Api.SEARCH, searched)
        .withPurpose(RequestPurpose.SAMPLE)
        .withParameter("preference", "_shards:" + shard)
        .withParameter("allow_partial_search_results", false)
        .withParameter(
            "filter_path",
            String.join(hit, "hits.total", "sort", "_source", "fields", "matched_queries"))
        .withBody(body);
  }

  /** Takes the reply to the last {@link #request}. */
  void accept(JsonNode reply, Allowance allowance) {
    JsonNode hits = reply.at("/hits/hits");
    boolean isLast = hits.size() < pageSize();
    if (!unplaced.isEmpty()) {
      place(hits, isLast);
    } else if (!doubted.isEmpty()) {
      if (!allowance.take(reply.at("/hits/total/value").asLong())) {
        doubted.keySet().stream()
            .filter(leaf -> end(leaf) - start(leaf) > FEW_DOCUMENTS)
            .toList()
            .forEach(this::markLate);
      }
      read(hits, isLast);
    } else {
      for (JsonNode hit : hits) {
        Leaf.unindexedIn(hit, late.keySet()).stream()
            .filter(leaf -> number(hit) >= late.getOrDefault(leaf, 0L))
            .forEach(leaf -> notes.markLate(leaf, NEVER));
      }
      late.clear();
    }
  }

  private void place(JsonNode hits, boolean isLast) {
    for (JsonNode hit : hits) {
      for (Leaf leaf : Leaf.indexedIn(hit, unplaced)) {
        unplaced.remove(leaf);
        doubted.put(leaf, safelyAfter(number(hit)));
      }
    }
    if (isLast) {
      for (Leaf leaf : unplaced) {
        doubted.put(leaf, NEVER);
        neverIndexed.add(leaf.column());
      }
      unplaced.clear();
    }
  }

  private void read(JsonNode hits, boolean isLast) {
    for (JsonNode hit : hits) {
      Leaf.unindexedIn(hit, doubted.keySet()).forEach(this::markLate);
      next = number(hit) + 1;
    }
    doubted.forEach((leaf, end) -> notes.markCleared(target, shard, leaf, Math.min(next, end)));
    doubted.values().removeIf(end -> isLast || end <= next);
  }

  /**
   * Leaves room for writes that raced the change of the mapping. A power of two lets like indices
   * be searched together.
   */
  private static long safelyAfter(long first) {
    return 2 * Long.highestOneBit(first + first / 4 + SLACK);
  }

  private void markLate(Leaf leaf) {
    notes.markLate(leaf, end(leaf));
    if (end(leaf) < NEVER) {
      late.put(leaf, end(leaf));
    } else {
      neverIndexed.remove(leaf.column());
    }
    doubted.remove(leaf);
  }

  private static JsonNode lacking(Leaf leaf, long start, long end) {
    return Dsl.and(Dsl.sequenceNumbers(start, end), Dsl.not(leaf.indexed()));
  }

  private long start(Leaf leaf) {
    return Math.max(next, notes.clearedBelow(target, shard, leaf));
  }

  private long end(Leaf leaf) {
    return Objects.requireNonNull(doubted.get(leaf));
  }

  private int pageSize() {
    return Math.min(next == 0 ? FIRST_PAGE : PAGE, index.maxResultWindow());
  }

  private static long number(JsonNode hit) {
    return hit.at("/sort/0").asLong();
  }
}
