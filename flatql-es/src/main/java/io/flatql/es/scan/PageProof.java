package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;

/**
 * Shows that a page of ES|QL, which reads the live index, holds the rows of the point in time.
 *
 * <ol>
 *   <li>Within a shard, {@code _seq_no} names one version of one document, which never changes. The
 *       filter judges a document by itself alone. So on any copy of the shard a matching version
 *       appears once and disappears once: if it is there at two moments, it is there between them.
 *   <li>A {@link Census} of each shard at the point in time says which versions each range of
 *       {@code _seq_no} holds. Shards are counted apart, because they use the same numbers.
 *   <li>Every copy of every shard must give the same census of a range both before the page is
 *       asked for and after it has come: ES|QL does not say which copy it read, and one that lags
 *       could catch up in between. For the copy that holds the point in time, that is the earlier
 *       census. The list of copies must be the same at both moments.
 *   <li>So whichever copies served the page, it holds all the snapshot's rows of the range. If it
 *       also has their number, which the pager checks, it holds no others.
 * </ol>
 *
 * <p>A census compares the count, least, greatest and sum of the numbers. A write takes a higher
 * number than any that it removes, so between two points of a shard's history an equal count and
 * sum mean equal versions. Where a refresh caught concurrent writes out of order the four are a
 * checksum, which only two or more such writes, offset exactly by deletions, could match. A new
 * primary may use a number again, so a copy must show no later primary term than the snapshot.
 */
final class PageProof {
  /** The census of each shard is a search of them all. */
  private static final int MOST_SHARDS = 32;

  private static final int RANGES_PER_PAGE = 8;
  private static final int MOST_RANGES = 4_096;
  private static final long GREATEST_EXACT_SUM = 1L << 53;
  private static final Set<String> CLAUSES = Set.of("must", "filter", "should", "must_not");
  private static final Set<String> TESTS_OF_ONE_DOCUMENT =
      Set.of(
          "match_all",
          "match_none",
          "term",
          "terms",
          "ids",
          "range",
          "exists",
          "prefix",
          "wildcard",
          "regexp",
          "match",
          "match_phrase",
          "nested");

  private final GroupScan scan;
  private final EsqlAccess access;
  private final Set<ShardCopy> copies;
  private final Map<String, Census> snapshot;
  private final SequenceRanges ranges;

  private PageProof(
      GroupScan scan,
      EsqlAccess access,
      Set<ShardCopy> copies,
      Map<String, Census> snapshot,
      long rangeWidth) {
    this.scan = scan;
    this.access = access;
    this.copies = copies;
    this.snapshot = snapshot;
    this.ranges = new SequenceRanges(rangeWidth, snapshot.values());
  }

  /** Takes the census of the point in time, unless the argument would not hold for this scan. */
  static Optional<PageProof> begin(GroupScan scan, EsqlAccess access, int pageRows) {
    if (!judgesDocumentsAlone(scan.filter())) {
      access.note("a condition may depend on other documents");
      return Optional.empty();
    }
    ObjectNode body = Searches.countBody(scan.filter());
    body.putObject("aggs").set("numbers", Json.onField("stats", Census.SEQUENCE_NUMBER));
    CompletableFuture<Reply> spread = access.send("sequence numbers", scan.searches().pinned(body));
    // The census comes later, and so shows that the point in time is on these very copies.
    Set<ShardCopy> copies = locate(scan, access).get();
    JsonNode reply = access.awaitSearch(spread).orElse(null);
    if (reply == null || copies.isEmpty()) {
      return Optional.empty();
    }
    int shards = reply.at("/_shards/total").asInt();
    Census.Tally all = Census.Tally.of(reply.at("/aggregations/numbers"));
    if (shards > Math.min(MOST_SHARDS, pageRows)
        || !copies.stream().allMatch(ShardCopy::isSettled)) {
      access.note("the shards are too many, or are being moved");
      return Optional.empty();
    }
    if (all.greatest() > GREATEST_EXACT_SUM / pageRows) {
      return Optional.empty();
    }
    long wanted = Math.min(MOST_RANGES, RANGES_PER_PAGE * (all.count() / pageRows + 1));
    long width = Math.max(1, (all.greatest() - all.least()) / wanted);
    PageProof proof =
        new PageProof(scan, access, copies, censusOfShards(scan, access, shards, width), width);
    boolean isComplete =
        proof.ranges.rows(proof.ranges.all()) == Searches.total(reply)
            && copies.stream().map(ShardCopy::shard).toList().containsAll(proof.snapshot.keySet());
    return isComplete ? Optional.of(proof) : Optional.empty();
  }

  SequenceRanges ranges() {
    return ranges;
  }

  /** The ranges not to ask for: those with a doubtful document, or that differ on another copy. */
  Set<Long> unfit(JsonNode doubts) {
    List<Long> all = List.copyOf(ranges.all());
    if (all.isEmpty()) {
      return Set.of();
    }
    Supplier<Set<Long>> differing =
        compare(all, (copy, pinned) -> !copy.node().equals(pinned.node()));
    Set<Long> unfit = new HashSet<>();
    if (!doubts.equals(Dsl.NONE)) {
      ObjectNode body = Census.body(Dsl.and(scan.filter(), doubts), ranges.width());
      unfit.addAll(
          access
              .awaitSearch(access.send("census of doubts", scan.searches().pinned(body)))
              .map(reply -> Census.of(reply).tallies().keySet())
              .orElse(Set.copyOf(all)));
    }
    unfit.addAll(differing.get());
    return unfit;
  }

  /**
   * Starts the later census, for pages that have come.
   *
   * @param read their ranges, in order
   * @return waits for those of the ranges that cannot be shown to be unchanged
   */
  Supplier<Set<Long>> changed(List<Long> read) {
    Supplier<Set<ShardCopy>> copiesNow = locate(scan, access);
    Supplier<Set<Long>> differing = compare(read, (copy, pinned) -> true);
    return () -> {
      Set<Long> changed = differing.get();
      return copiesNow.get().equals(copies) ? changed : Set.copyOf(read);
    };
  }

  private Supplier<Set<Long>> compare(List<Long> wanted, BiPredicate<ShardCopy, Census> isAsked) {
    Map<ShardCopy, CompletableFuture<Reply>> pending = new LinkedHashMap<>();
    for (ShardCopy copy : copies) {
      Census pinned = snapshot.get(copy.shard());
      // A copy can only add rows to ranges where the snapshot has none, which the count shows.
      if (pinned != null
          && isAsked.test(copy, pinned)
          && wanted.stream().anyMatch(pinned.tallies()::containsKey)) {
        pending.put(copy, access.send("census of a copy", censusOf(copy, wanted)));
      }
    }
    return () -> {
      Set<Long> differing = new HashSet<>();
      pending.forEach((copy, reply) -> differing.addAll(differences(copy, reply, wanted)));
      return differing;
    };
  }

  private Request censusOf(ShardCopy copy, List<Long> wanted) {
    JsonNode index = Dsl.inIndices(List.of(copy.index()), 1);
    JsonNode filter = Dsl.and(scan.filter(), index, ranges.spanning(wanted));
    return scan.searches()
        .live(Census.body(filter, ranges.width()))
        .withParameter("preference", copy.preference());
  }

  private List<Long> differences(
      ShardCopy copy, CompletableFuture<Reply> reply, List<Long> wanted) {
    Census pinned = Objects.requireNonNull(snapshot.get(copy.shard()));
    Census live = access.awaitSearch(reply).map(Census::of).orElse(null);
    if (live == null
        || !live.shard().equals(copy.shard())
        || !live.node().equals(copy.node())
        || live.primaryTerm() > pinned.primaryTerm()) {
      return wanted;
    }
    return wanted.stream()
        .filter(range -> !Objects.equals(pinned.tallies().get(range), live.tallies().get(range)))
        .toList();
  }

  /** A point in time takes no preference, but as many slices as shards are a shard each. */
  private static Map<String, Census> censusOfShards(
      GroupScan scan, EsqlAccess access, int shards, long width) {
    List<CompletableFuture<Reply>> pending = new ArrayList<>();
    for (int i = 0; i < shards; i++) {
      ObjectNode body = Census.body(scan.filter(), width);
      if (shards > 1) {
        body.putObject("slice").put("id", i).put("max", shards);
      }
      pending.add(access.send("census at the point in time", scan.searches().pinned(body)));
    }
    Map<String, Census> byShard = new HashMap<>();
    for (CompletableFuture<Reply> reply : pending) {
      access
          .awaitSearch(reply)
          .map(Census::of)
          .filter(census -> !census.tallies().isEmpty())
          .ifPresent(census -> byShard.put(census.shard(), census));
    }
    return byShard;
  }

  private static Supplier<Set<ShardCopy>> locate(GroupScan scan, EsqlAccess access) {
    CompletableFuture<Reply> pending =
        access.send("copies of shards", ShardCopy.request(scan.searches().table().target()));
    return () -> access.await(pending).map(Reply::tree).map(ShardCopy::allIn).orElse(Set.of());
  }

  private static boolean judgesDocumentsAlone(JsonNode query) {
    if (query.isArray()) {
      return StreamSupport.stream(query.spliterator(), false)
          .allMatch(PageProof::judgesDocumentsAlone);
    }
    return query.has("bool")
        ? CLAUSES.stream().map(query.get("bool")::path).allMatch(PageProof::judgesDocumentsAlone)
        : query.properties().stream()
            .allMatch(test -> TESTS_OF_ONE_DOCUMENT.contains(test.getKey()));
  }
}
