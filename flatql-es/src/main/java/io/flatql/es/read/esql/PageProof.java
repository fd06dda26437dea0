package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * Shows that a page of ES|QL, which reads the live index, holds the rows of the point in time.
 *
 * <ol>
 *   <li>Within a shard, {@code _seq_no} names one version of one document, which never changes. The
 *       filter judges a document by itself alone. So on any copy of the shard a matching version
 *       appears once and disappears once: if it is there at two moments, it is there between them.
 *   <li>A {@link ShardSummary} of each shard at the point in time says which versions each range of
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
 * number than any that it removes, so an equal count and sum mean equal versions, unless two or
 * more writes were in progress at the snapshot and later fill gaps in one range. Such writes are
 * among the newest of their shard, so the newest ranges are not paged if they have two gaps. A new
 * primary may use a number again, so a copy must show no later primary term than the snapshot.
 */
final class PageProof {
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
  private final SnapshotSummary snapshot;
  private final SequenceRanges ranges;

  private PageProof(
      GroupScan scan, EsqlAccess access, Set<ShardCopy> copies, SnapshotSummary snapshot) {
    this.scan = scan;
    this.access = access;
    this.copies = copies;
    this.snapshot = snapshot;
    this.ranges = snapshot.ranges();
  }

  /** Takes the census of the point in time, unless the argument would not hold for this scan. */
  static Optional<PageProof> begin(GroupScan scan, EsqlAccess access, int pageRows) {
    if (!judgesDocumentsAlone(scan.filter())) {
      access.note("a condition may depend on other documents");
      return Optional.empty();
    }
    // The census comes later, and so shows that the point in time is on these very copies.
    Set<ShardCopy> copies = locate(scan, access).get();
    if (copies.isEmpty()) {
      return Optional.empty();
    }
    if (!copies.stream().allMatch(ShardCopy::isSettled)) {
      access.note("some shards are being moved");
      return Optional.empty();
    }
    return SnapshotSummary.take(scan, access, pageRows)
        .filter(census -> Items.map(copies, ShardCopy::shard).containsAll(census.shards().keySet()))
        .map(census -> new PageProof(scan, access, copies, census));
  }

  /** Matches the scan's documents at the point in time. Pages must be asked for with it. */
  JsonNode filter() {
    return snapshot.filter();
  }

  GroupScan scan() {
    return scan;
  }

  EsqlAccess access() {
    return access;
  }

  SequenceRanges ranges() {
    return ranges;
  }

  /**
   * The ranges not to ask for: unsettled, with a doubtful document, or different on another copy.
   */
  Set<Long> unfit(JsonNode doubts) {
    List<Long> all = List.copyOf(ranges.all());
    if (all.isEmpty()) {
      return Set.of();
    }
    Supplier<Set<Long>> differing =
        compare(all, (copy, pinned) -> !copy.node().equals(pinned.node()));
    Set<Long> unfit = new HashSet<>(snapshot.unsettled());
    if (!doubts.equals(Dsl.NONE)) {
      ObjectNode body = ShardSummary.body(Dsl.and(filter(), doubts), ranges.width());
      Request request = scan.searches().pinned(body).withPurpose(RequestPurpose.GUARD);
      unfit.addAll(
          access
              .awaitSearch(access.send("census of doubts", request))
              .map(reply -> ShardSummary.of(reply).tallies().keySet())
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

  private Supplier<Set<Long>> compare(
      List<Long> wanted, BiPredicate<ShardCopy, ShardSummary> isAsked) {
    List<Supplier<List<Long>>> pending = new ArrayList<>();
    for (ShardCopy copy : copies) {
      ShardSummary pinned = snapshot.shards().get(copy.shard());
      // A copy can only add rows to ranges where the snapshot has none, which the count shows.
      if (pinned != null && isAsked.test(copy, pinned)) {
        List<Long> held = wanted.stream().filter(pinned.tallies()::containsKey).toList();
        pending.add(held.isEmpty() ? List::of : differences(copy, pinned, held));
      }
    }
    return () -> pending.stream().flatMap(some -> some.get().stream()).collect(Collectors.toSet());
  }

  private Supplier<List<Long>> differences(ShardCopy copy, ShardSummary pinned, List<Long> wanted) {
    ObjectNode body =
        ShardSummary.body(
            Dsl.and(filter(), copy.inItsIndex(), ranges.spanning(wanted)), ranges.width());
    // The newest document is in the last range, and sorting all the others costs as much again.
    body.set("post_filter", ranges.spanning(wanted.subList(wanted.size() - 1, wanted.size())));
    CompletableFuture<Reply> pending = access.sendTo(copy, "census of a copy", body);
    return () -> {
      ShardSummary live = access.awaitSearch(pending).map(ShardSummary::of).orElse(null);
      return live == null || !live.isOf(copy, pinned.primaryTerm())
          ? wanted
          : wanted.stream()
              .filter(
                  range -> !Objects.equals(pinned.tallies().get(range), live.tallies().get(range)))
              .toList();
    };
  }

  private static Supplier<Set<ShardCopy>> locate(GroupScan scan, EsqlAccess access) {
    ResolvedTable table = scan.searches().table();
    Set<String> indices = new TreeSet<>(scan.query().group().names());
    String target =
        indices.size() == table.indices().size() ? table.target() : String.join(",", indices);
    CompletableFuture<Reply> pending = access.send("copies of shards", ShardCopy.request(target));
    return () ->
        access.await(pending).map(reply -> ShardCopy.allOf(indices, reply.tree())).orElse(Set.of());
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
