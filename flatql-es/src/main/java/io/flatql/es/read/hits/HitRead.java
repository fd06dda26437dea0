package io.flatql.es.read.hits;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.decode.HitPage;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.UpperBounds;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.HitForm;
import io.flatql.es.read.scan.PageSizer;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.ScanSize;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads a scan as hits: in a single search with no point in time, or in pages at one. A whole scan
 * is paged in slices that each have a request in flight.
 */
public final class HitRead extends PagedRead {
  private static final int MOST_ROWS = 10_000;
  private static final int MOST_SLICES = 4;
  private static final String FORBIDDEN = "misplaced";

  /** How many times the wanted rows a page asks for, if some will fail a recheck. */
  private static final int RECHECK_FACTOR = 4;

  /** Where a page starts, and how it was asked for. */
  private record Cursor(int slice, JsonNode after, int size, HitForm form) {}

  private final List<JsonNode> sort;
  private final long limit;
  private final PageSizer sizer;
  private HitForm form;
  private boolean pinned;
  private boolean isSingle;
  private int slices = 1;
  private long skipped;
  private long hits;
  private long returned;

  /** What to do if the single search does not hold all that is wanted. It gets the matches. */
  private LongConsumer onOverflow = matches -> start(true);

  /** The single search also counts these documents, and overflows if there is one. */
  private JsonNode forbidden = Dsl.NONE;

  private HitRead(
      GroupScan scan, List<Symbol> outputs, List<JsonNode> sort, long limit, long mostRows) {
    super(scan, outputs);
    this.sort = sort;
    this.limit = limit;
    this.form = HitForm.of(scan, outputs);
    int pageRows = (int) Math.min(mostRows, mostRowsOfOneSearch(scan));
    this.sizer = new PageSizer(scan, form, pageRows, form.bytesPerHit());
  }

  public static int mostRowsOfOneSearch(GroupScan scan) {
    return Math.min(MOST_ROWS, scan.searches().maxResultWindow());
  }

  /**
   * Reads the first rows.
   *
   * @param sort the cluster's sort, or none for any order
   * @param pinned whether even the first search must be at the point in time
   */
  public static Operator first(
      GroupScan scan, List<Symbol> outputs, List<JsonNode> sort, long limit, boolean pinned) {
    HitRead read = new HitRead(scan, outputs, sort, limit, MOST_ROWS);
    return read.start(pinned);
  }

  /** Reads exactly the sorted rows from {@code offset} up to {@code limit}. */
  public static Operator page(
      GroupScan scan,
      List<Symbol> outputs,
      List<JsonNode> sort,
      long limit,
      long offset,
      boolean pinned) {
    return page(scan, outputs, sort, limit, offset, read -> read.start(pinned));
  }

  /**
   * Reads such a page in a single search, or else gives no rows.
   *
   * @param forbidden the documents of which the scan must have none
   * @param onFailure runs if it has one, or if one search does not hold the page
   */
  static Operator tryPage(
      GroupScan scan,
      List<Symbol> outputs,
      List<JsonNode> sort,
      long limit,
      long offset,
      JsonNode forbidden,
      Runnable onFailure) {
    return page(
        scan,
        outputs,
        sort,
        limit,
        offset,
        read -> {
          read.forbidden = forbidden;
          read.onOverflow = matches -> onFailure.run();
          return read.start(false);
        });
  }

  private static Operator page(
      GroupScan scan,
      List<Symbol> outputs,
      List<JsonNode> sort,
      long limit,
      long offset,
      UnaryOperator<HitRead> start) {
    // The cluster can skip documents only if every one of them is a row.
    boolean clusterSkips =
        scan.query().rechecks().isEmpty()
            && scan.query().guardedRechecks().isEmpty()
            && limit <= mostRowsOfOneSearch(scan);
    HitRead read =
        new HitRead(scan, outputs, sort, clusterSkips ? limit - offset : limit, MOST_ROWS);
    read.skipped = clusterSkips ? offset : 0;
    return new LimitOperator(start.apply(read), limit - offset, offset - read.skipped);
  }

  /**
   * Reads the whole scan in one search, unless it has too many rows.
   *
   * @param otherwise reads it then, given its number of rows
   */
  public static Operator ifSmall(
      GroupScan scan, List<Symbol> outputs, long mostRows, LongFunction<Operator> otherwise) {
    HitRead read = new HitRead(scan, outputs, List.of(), Limit.ALL, mostRows);
    read.onOverflow =
        matches -> {
          read.release();
          read.produce(() -> otherwise.apply(matches));
        };
    return read.start(!scan.searches().mayStandAlone(), true);
  }

  /** Reads the whole scan at the point in time. */
  public static Operator all(GroupScan scan, List<Symbol> outputs, ScanSize size) {
    HitRead read = new HitRead(scan, outputs, List.of(), Limit.ALL, MOST_ROWS);
    read.sizer.sampled(size);
    int pageRows = read.sizer.idealRows(MOST_ROWS);
    read.slices = (int) Math.max(1, Math.min(MOST_SLICES, size.rows() / pageRows));
    while (read.slices > 1 && !read.sizer.tryReserve(read.slices, pageRows)) {
      read.slices--;
    }
    return read.start(true);
  }

  @Override
  protected void release() {
    sizer.close();
  }

  /** Records the first request of {@link #first}, and sends nothing. */
  public static void describe(
      GroupScan scan, List<Symbol> outputs, List<JsonNode> sort, long limit) {
    try (HitRead read = new HitRead(scan, outputs, sort, limit, MOST_ROWS)) {
      read.searches.record(
          "search", read.searches.live(read.body(read.sizer.idealRows(read.wantedRows()))));
    }
  }

  private HitRead start(boolean atPointInTime) {
    return start(atPointInTime, !atPointInTime);
  }

  private HitRead start(boolean atPointInTime, boolean inOneSearch) {
    pinned = atPointInTime;
    isSingle = inOneSearch;
    IntStream.range(0, slices).forEach(slice -> request(slice, firstCursor()));
    return this;
  }

  /** No query can bound a score from above, but a search by falling score can start below it. */
  private JsonNode firstCursor() {
    if (sort.isEmpty()
        || !sort.get(0).at("/_score/order").asText().equals("desc")
        || sort.stream().anyMatch(term -> term.findValuesAsText("unmapped_type").contains("ip"))) {
      return MissingNode.getInstance();
    }
    double highest =
        scan.columns().keySet().stream()
            .filter(
                column ->
                    Stream.ofNullable(scan.field(column))
                        .anyMatch(field -> field.type() == FieldType.SCORE))
            .mapToDouble(score -> UpperBounds.of(score, scan.query().rechecks()))
            .min()
            .orElse(Double.POSITIVE_INFINITY);
    float beyond = Math.nextUp(Math.nextUp((float) highest));
    if (!Float.isFinite(beyond)) {
      return MissingNode.getInstance();
    }
    // No wanted row has that score, so the other sort values make no difference.
    ArrayNode cursor = JsonNodeFactory.instance.arrayNode().add(beyond);
    IntStream.range(pinned ? 0 : 1, sort.size()).forEach(term -> cursor.add(0));
    return cursor;
  }

  private void request(int slice, JsonNode after) {
    int size = sizer.reserve(slices, wantedRows());
    ObjectNode body = body(size);
    if (sort.isEmpty() && (pinned || limit == Limit.ALL)) {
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
    } else if (skipped > 0) {
      body.put("from", skipped);
    }
    if (!forbidden.equals(Dsl.NONE)) {
      body.putObject("aggs").putObject(FORBIDDEN).set("filter", forbidden);
    }
    Cursor cursor = new Cursor(slice, after, size, form);
    Request search = pinned && size < limit ? searches.pinned(body) : searches.search(body, pinned);
    fetch(
        pinned ? "page" : "search",
        sizer.bounded(form.prepare(search), size),
        reply -> receive(cursor, reply),
        refusal -> {
          sizer.refused(size, refusal);
          request(slice, after);
        });
  }

  private void receive(Cursor cursor, Reply reply) {
    HitPage page = cursor.form().decode(reply, cursor.size()).orElse(null);
    if (page == null) {
      form = cursor.form().safe();
      sizer.expectAtLeast(form.bytesPerHit());
      request(cursor.slice(), cursor.after());
      return;
    }
    int count = page.rows().rowCount();
    sizer.received(count, reply.byteCount());
    Batch rows = cursor.form().rows(page.rows());
    long matches = page.envelope().at("/total/value").asLong(Long.MAX_VALUE);
    boolean more = count == cursor.size() && returned + rows.rowCount() < limit && matches > count;
    JsonNode counted = page.envelope().path("aggregations").path(FORBIDDEN);
    if ((more && isSingle) || counted.path("doc_count").asLong() > 0) {
      onOverflow.accept(matches);
      return;
    }
    hits += count;
    returned += rows.rowCount();
    searches.trace().addRows(count);
    if (more) {
      request(cursor.slice(), page.lastSort());
    }
    produce(rows);
  }

  private ObjectNode body(int size) {
    ObjectNode body = form.body(size).put("track_total_hits", isSingle && limit == Limit.ALL);
    if (!sort.isEmpty()) {
      body.putArray("sort").addAll(sort);
    }
    // A sort by score gives scores anyway, and tracking them keeps Lucene from skipping poor
    // matches.
    return form.scores() && sort.stream().noneMatch(key -> key.has("_score"))
        ? body.put("track_scores", true)
        : body;
  }

  private long wantedRows() {
    long wanted = Math.min(MOST_ROWS, limit - returned);
    if (!scan.query().rechecks().isEmpty() || hits > returned) {
      return RECHECK_FACTOR * Math.max(wanted, hits);
    }
    // Few hits fail a condition that is checked again only for its guard.
    return form.rechecks() ? wanted + wanted / 8 + 1 : wanted;
  }
}
