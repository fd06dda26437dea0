package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.decode.Page;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one paging loop. It first tries a single search with no point in time; if that does not hold
 * all that is wanted, it starts again at one, in slices that each have a page in flight.
 */
final class HitPager implements Operator {
  private static final int MOST_ROWS = 10_000;

  private static final int MOST_SLICES = 4;

  /** How many times the rows that are wanted a first page asks for, if some will fail a recheck. */
  private static final int SPARE = 4;

  /** A request in flight. */
  private record Cursor(
      int slice, JsonNode after, int size, HitForm form, CompletableFuture<Reply> reply) {}

  private final GroupScan scan;
  private final Searches searches;
  private final List<Symbol> outputs;
  private final List<JsonNode> sort;
  private final long limit;
  private final boolean mayHandOver;
  private final PageSizer sizer;
  private final Deque<Cursor> cursors = new ArrayDeque<>();
  private @Nullable Operator successor;
  private HitForm form;
  private boolean pinned;
  private int slices = 1;

  private long hits;
  private long returned;

  HitPager(
      GroupScan scan,
      List<Symbol> outputs,
      List<JsonNode> sort,
      long limit,
      boolean mayStandAlone) {
    this(scan, outputs, sort, limit, mayStandAlone, false);
  }

  /**
   * Sends the first request.
   *
   * @param sort the cluster's sort, or none for any order
   * @param limit the most rows that the consumer takes
   * @param mayHandOver whether a read that proves large may be left to a cheaper way of reading
   */
  HitPager(
      GroupScan scan,
      List<Symbol> outputs,
      List<JsonNode> sort,
      long limit,
      boolean mayStandAlone,
      boolean mayHandOver) {
    this.scan = scan;
    this.mayHandOver = mayHandOver;
    this.searches = scan.searches();
    this.outputs = outputs;
    this.sort = sort;
    this.limit = limit;

    this.form = HitForm.of(scan, outputs);
    int mostRows = Math.min(MOST_ROWS, searches.maxResultWindow());
    this.sizer =
        new PageSizer(scan.context(), searches.table().target(), mostRows, form.bytesPerHit());
    Optional<Long> expected = new Estimates(searches).knownRows(scan.filter());
    if (searches.trace().isDryRun()) {
      searches.record("search", searches.live(body(pageSize())));
    } else if (mayStandAlone
        && Math.min(limit, expected.orElse(0L)) <= Math.min(mostRows, rowsAtOnce())) {
      request(0, MissingNode.getInstance());
    } else {
      startPinned(expected);
    }
  }

  /** The most rows of a whole read that are best asked for at once. */
  static long rowsOfOneRequest(GroupScan scan) {
    return Math.min(MOST_ROWS, EsqlPager.fewestRows(scan));
  }

  @Override
  public List<Symbol> layout() {
    return outputs;
  }

  @Override
  public @Nullable Batch next() {
    while (!cursors.isEmpty()) {
      scan.context().cancellation().check();
      Batch rows = receive(cursors.remove());
      if (rows != null && rows.rowCount() > 0) {
        return rows;
      }
    }
    sizer.close();
    return successor == null ? null : successor.next();
  }

  @Override
  public void close() {
    cursors.forEach(cursor -> cursor.reply().cancel(false));
    cursors.clear();
    if (successor != null) {
      successor.close();
    }
    sizer.close();
  }

  private void startPinned(Optional<Long> expected) {
    pinned = true;
    if (limit == Long.MAX_VALUE) {
      long rows = expected.orElseGet(() -> new Estimates(searches).rows(scan.filter()).getAsLong());
      if (!searches.trace().allowsRows(rows)) {
        // The count may be a stale one, which must not fail the statement.
        searches.trace().expectRows(searches.countPinned(scan.filter()).getAsLong());
      }
      if (mayHandOver && rows >= EsqlPager.fewestRows(scan)) {
        successor =
            IndexByIndex.open(scan, outputs)
                .or(() -> EsqlPager.open(scan, outputs, rows))
                .orElse(null);
      }
      if (successor != null) {
        return;
      }
      slices = (int) Math.max(1, Math.min(MOST_SLICES, rows / pageSize()));
      while (slices > 1 && !sizer.tryReserve(slices, pageSize())) {
        slices--;
      }
    }
    IntStream.range(0, slices).forEach(slice -> request(slice, MissingNode.getInstance()));
  }

  private @Nullable Batch receive(Cursor cursor) {
    Reply reply;
    try {
      reply = searches.await(cursor.reply());
    } catch (ClusterException failure) {
      if (!failure.isTooLarge() || cursor.size() == 1) {
        throw failure;
      }
      sizer.refused(cursor.size(), failure);
      request(cursor.slice(), cursor.after());
      return null;
    }
    Page page = cursor.form().decode(reply, cursor.size()).orElse(null);
    if (page == null) {
      form = cursor.form().safe();
      sizer.expectAtLeast(form.bytesPerHit());
      request(cursor.slice(), cursor.after());
      return null;
    }
    int count = page.rows().rowCount();
    sizer.received(count, reply.byteCount());
    Batch rows = cursor.form().rows(page.rows());
    JsonNode total = page.envelope().at("/total/value");
    boolean more =
        count == cursor.size()
            && returned + rows.rowCount() < limit
            && (total.isMissingNode() || total.asLong() > count);
    if (more && !pinned) {
      if (!total.isMissingNode()) {
        searches.trace().expectRows(total.asLong());
        new Estimates(searches).learnRows(scan.filter(), total.asLong());
      }
      startPinned(total.isMissingNode() ? Optional.empty() : Optional.of(total.asLong()));
      return null;
    }
    hits += count;
    returned += rows.rowCount();
    searches.trace().addRows(count);
    if (more) {
      request(cursor.slice(), page.lastSort());
    }
    return rows;
  }

  private void request(int slice, JsonNode after) {
    int size = sizer.reserve(slices, wantedRows());
    ObjectNode body = body(size);
    if (sort.isEmpty() && (pinned || limit == Long.MAX_VALUE)) {
      // It costs less than the order of scores, and lets Lucene skip what earlier pages returned.
      body.putArray("sort").add("_doc");
    }
    if (pinned) {
      body.withArrayProperty("sort").add("_shard_doc");
    }
    if (slices > 1) {
      body.putObject("slice").put("id", slice).put("max", slices);
    }
    if (!after.isMissingNode()) {
      body.set("search_after", after);
    }
    Request search = sizer.bounded(form.prepare(searches.search(body, pinned)), size);
    cursors.add(
        new Cursor(slice, after, size, form, searches.send(pinned ? "page" : "search", search)));
  }

  private ObjectNode body(int size) {
    ObjectNode body = form.body(size).put("track_total_hits", !pinned && limit == Long.MAX_VALUE);
    if (!sort.isEmpty()) {
      body.putArray("sort").addAll(sort);
    }
    return form.scores() ? body.put("track_scores", true) : body;
  }

  /** A single search must not take a read that is large enough to hand over. */
  private long rowsAtOnce() {
    return mayHandOver && !pinned ? rowsOfOneRequest(scan) : MOST_ROWS;
  }

  private int pageSize() {
    return sizer.idealRows(wantedRows());
  }

  private long wantedRows() {
    long wanted = Math.min(rowsAtOnce(), limit - returned);
    return form.rechecks() || hits > returned ? SPARE * Math.max(wanted, hits) : wanted;
  }
}
