package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Format;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link BucketPlan}: in one request if the groups are few, and otherwise by ranges of a key
 * at the point in time. A part whose reply is not exact is aggregated in the engine.
 */
public final class BucketRead implements Operator {
  private static final int IN_FLIGHT = 3;
  private static final int BYTES_PER_CELL = 32;

  /** A group costs each shard that has it about as much as so many rows do. */
  private static final int ROWS_PER_GROUP = 4;

  private static final int ROWS_PER_COMPOSITE_GROUP = 8;

  /** More shards than this work side by side, which one client cannot. */
  private static final int MOST_SHARDS_COUNTED = 8;

  /** In batches: what a first request asks for, what a range aims at, and what it may have. */
  private static final int FIRST_GROUPS = 2;

  private static final int GROUPS_PER_RANGE = 5;
  private static final int MOST_GROUPS = 14;

  private static final String ROWS_COST_LESS =
      "the groups were so many that the rows cost less to fetch";

  /** Some of the documents. They are {@code trusted} if the doubtful ones have been set apart. */
  private record Part(
      GroupScan scan, boolean pinned, boolean trusted, int groups, long documentsOfParent) {}

  private record Sent(Part part, CompletableFuture<Reply> reply) {}

  private final BiFunction<GroupScan, List<Symbol>, Operator> rows;
  private final BucketPlan plan;
  private final Searches searches;
  private final int batchRows;
  private final Reservation memory;
  private final @Nullable KeyRanges ranges;
  private final Part whole;
  private final Deque<Part> waiting = new ArrayDeque<>();
  private final Deque<Sent> sent = new ArrayDeque<>();
  private @Nullable Operator inEngine;

  public BucketRead(BucketPlan plan, BiFunction<GroupScan, List<Symbol>, Operator> rows) {
    this.rows = rows;
    this.plan = plan;
    GroupScan scan = plan.scan();
    this.searches = scan.searches();
    this.memory = scan.context().reserve("groups of " + searches.table().target());
    this.batchRows = (int) Math.max(1, scan.costs().pageRows() / 2);
    this.ranges = plan.levels().isEmpty() ? null : new KeyRanges(plan.levels(), searches);
    this.whole =
        new Part(scan, !searches.mayStandAlone(), false, FIRST_GROUPS * batchRows, Long.MAX_VALUE);
  }

  /** Records the first request, and sends nothing. */
  public void describe() {
    searches.record("aggregation", searches.live(body(whole)));
  }

  /** Sends the first requests. */
  public BucketRead start() {
    GroupScan scan = plan.scan();
    queue(ranges == null ? List.of() : ranges.remembered(scan), false, Long.MAX_VALUE);
    if (waiting.isEmpty()) {
      waiting.add(whole);
    }
    sendWaiting();
    return this;
  }

  @Override
  public List<Symbol> layout() {
    return plan.layout();
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch rows = inEngine == null ? null : inEngine.next();
      if (rows != null) {
        return rows;
      }
      closeInEngine();
      if (sent.isEmpty()) {
        memory.close();
        return null;
      }
      rows = receive(sent.remove());
      sendWaiting();
      if (rows != null && rows.rowCount() > 0) {
        searches.trace().addRows(rows.rowCount());
        return rows;
      }
    }
  }

  @Override
  public void close() {
    waiting.clear();
    sent.forEach(request -> request.reply().cancel(false));
    sent.clear();
    memory.close();
    closeInEngine();
  }

  private @Nullable Batch receive(Sent request) {
    Part part = request.part();
    Buckets buckets;
    try {
      buckets = plan.decode(searches.await(request.reply()), part.groups());
    } catch (ClusterException failure) {
      if (!failure.isTooLarge()) {
        throw failure;
      }
      cut(part, 0, part.documentsOfParent(), Long.MAX_VALUE);
      return null;
    }
    searches.checked(buckets.envelope());
    if (buckets.hasDoubtfulDocuments()) {
      waiting.add(
          new Part(
              part.scan().within(Dsl.not(plan.doubt())),
              true,
              true,
              part.groups(),
              part.documentsOfParent()));
      aggregateInEngine(
          part.scan().within(plan.doubt()),
          "documents with values that the index left out or replaced were aggregated in the engine");
    } else if (buckets.overflowed()) {
      cutUnlessRowsCostLess(part, buckets);
    } else if (!buckets.isExact()) {
      aggregateInEngine(
          part.scan(),
          "the cluster's aggregate was not exact, so the rows were aggregated in the engine");
    } else {
      return plan.results(buckets);
    }
    return null;
  }

  private void cutUnlessRowsCostLess(Part part, Buckets first) {
    long groups = first.expectedGroups();
    long documents = Searches.total(first.envelope());
    long mostGroups = documents / rowsPerGroup(part.scan(), documents);
    // A key with several values in a document can put all of them in one range.
    if (documents >= part.documentsOfParent() || groups > mostGroups) {
      aggregateInEngine(part.scan(), ROWS_COST_LESS);
    } else {
      cut(part, groups, documents, mostGroups);
    }
  }

  /** How many rows a group must have to cost less than they do. */
  private long rowsPerGroup(GroupScan scan, long documents) {
    if (!searches.trace().allowsRows(documents)) {
      return 1;
    }
    return (long) (plan.levels().size() == 1 ? ROWS_PER_GROUP : ROWS_PER_COMPOSITE_GROUP)
        * Math.min(MOST_SHARDS_COUNTED, scan.query().group().shards());
  }

  private void cut(Part part, long expectedGroups, long documents, long mostGroups) {
    KeyRanges.Widest widest = ranges == null ? null : ranges.widest(part.scan()).orElse(null);
    if (widest != null && widest.values() > mostGroups) {
      aggregateInEngine(part.scan(), ROWS_COST_LESS);
      return;
    }
    List<GroupScan> parts =
        ranges == null || widest == null
            ? List.of()
            : ranges.cut(part.scan(), widest, expectedGroups, GROUPS_PER_RANGE * batchRows);
    queue(parts, part.trusted(), documents);
    if (parts.isEmpty()) {
      aggregateInEngine(
          part.scan(),
          "the groups were too many for the cluster, so the rows were aggregated in the engine");
    }
  }

  private void queue(List<GroupScan> parts, boolean trusted, long documents) {
    parts.forEach(
        scan -> waiting.add(new Part(scan, true, trusted, MOST_GROUPS * batchRows, documents)));
  }

  private void aggregateInEngine(GroupScan scan, String reason) {
    searches.trace().addNote(reason);
    inEngine = plan.oneRowGroups(scan, rows);
  }

  private void sendWaiting() {
    while (sent.size() < IN_FLIGHT && !waiting.isEmpty() && (reserveNext() || sent.isEmpty())) {
      Part part = waiting.remove();
      Request search = searches.search(body(part), part.pinned()).withFormat(Format.SMILE);
      // Without keys there is no less to ask for, so a tripped circuit breaker is waited out.
      Request request = ranges == null ? search : search.shrinkable();
      sent.add(
          new Sent(
              part,
              searches.send(part.pinned() ? "aggregation of a part" : "aggregation", request)));
    }
  }

  /** Reserves room for the replies in flight and one more, if there is any. */
  private boolean reserveNext() {
    long groups = ranges == null ? 1 : waiting.element().groups();
    return memory.tryResize((sent.size() + 1) * groups * layout().size() * BYTES_PER_CELL);
  }

  private ObjectNode body(Part part) {
    return plan.body(part.scan().filter(), part.groups(), !part.trusted());
  }

  private void closeInEngine() {
    if (inEngine != null) {
      inEngine.close();
      inEngine = null;
    }
  }
}
