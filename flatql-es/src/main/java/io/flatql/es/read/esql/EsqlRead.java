package io.flatql.es.read.esql;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.CostModel;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.esql.EsqlCommand;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PageSizer;
import io.flatql.es.read.scan.PagedRead;
import io.flatql.es.read.scan.ScanSize;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads a large scan in pages of ES|QL, each a few ranges of {@code _seq_no}. Pages are asked for
 * in waves, and a wave is held until {@link PageProof} has checked it, while the next is on its
 * way. Every range is handed out once: from a proven page, or else as a {@link Leftover}.
 */
public final class EsqlRead extends PagedRead {
  /** ES|QL cuts at 10,000 rows without a word, and one row more than expected must show. */
  private static final int MOST_PAGE_ROWS = 9_999;

  /** The requests that a proof sends one after another. */
  private static final int PROOF_REQUESTS = 6;

  /** The share of a hit's cost that a row of ES|QL saves. */
  private static final double SAVING_PER_ROW = 0.75;

  private static final int PAGES_PER_WAVE = 8;
  private static final int WAVES_IN_FLIGHT = 2;
  private static final long MOST_ROWS_CUT_AGAIN = 2_000_000;

  /**
   * Documents that this read leaves to another, at the point in time.
   *
   * @param needsHits false if they only need narrower ranges
   */
  public record Leftover(GroupScan scan, ScanSize size, boolean needsHits) {}

  private record RangePage(List<Long> ranges, CompletableFuture<Reply> reply) {}

  private final PageForm form;
  private final EsqlAccess access;
  private final PageProof proof;
  private final SequenceRanges ranges;
  private final ScanSize size;
  private final int pageRows;
  private final PageSizer sizer;
  private final Function<Leftover, Operator> leftovers;
  private final NavigableSet<Long> unasked = new TreeSet<>();
  private final NavigableSet<Long> tooFull = new TreeSet<>();
  private final NavigableSet<Long> forHits = new TreeSet<>();
  private final Set<Long> askedAgain = new HashSet<>();

  /** The pages that have been asked for and not yet decoded or dropped. */
  private final Set<RangePage> held = new HashSet<>();

  private EsqlRead(
      List<Symbol> outputs,
      PageForm form,
      PageProof proof,
      PageSizer sizer,
      ScanSize size,
      Function<Leftover, Operator> leftovers) {
    super(proof.scan(), outputs);
    this.form = form;
    this.access = proof.access();
    this.proof = proof;
    this.ranges = proof.ranges();
    this.sizer = sizer;
    this.size = size;
    this.leftovers = leftovers;
    this.pageRows = sizer.idealRows(MOST_PAGE_ROWS);
    Set<Long> unfit = proof.unfit(form.hits().doubts());
    for (long range : ranges.all()) {
      if (ranges.rows(range) > pageRows) {
        tooFull.add(range);
      } else {
        (unfit.contains(range) ? forHits : unasked).add(range);
      }
    }
    ask();
  }

  /** The rows from which the proof costs less than it saves. It looks keys up in each request. */
  public static long fewestRows(GroupScan scan) {
    CostModel costs = scan.costs();
    long keys = scan.filter().findValues("terms").stream().mapToLong(EsqlRead::countKeys).sum();
    double request = costs.roundTrips(1) + costs.requests(1) + costs.keys((double) keys);
    return (long) (PROOF_REQUESTS * request / SAVING_PER_ROW);
  }

  /** Starts to read the whole scan, if ES|QL is exact for it. */
  public static Optional<Operator> open(
      GroupScan scan, List<Symbol> outputs, ScanSize size, Function<Leftover, Operator> leftovers) {
    PageForm form =
        ColumnPages.of(scan, outputs).or(() -> SourcePages.of(scan, outputs)).orElse(null);
    if (form == null || !canPageBySequenceNumber(scan)) {
      return Optional.empty();
    }
    EsqlAccess access =
        new EsqlAccess(
            scan.searches(),
            form.query().toString() + Items.map(form.hits().fetched(), Symbol::name));
    if (!access.isWorthTrying()) {
      return Optional.empty();
    }
    int mostRows = (int) Math.min(MOST_PAGE_ROWS, scan.costs().pageRows() * 3 / 2);
    PageSizer sizer = new PageSizer(scan, form.hits(), mostRows, form.bytesPerRow());
    sizer.sampled(size);
    return PageProof.begin(scan, access, sizer.idealRows(mostRows))
        .map(proof -> new EsqlRead(outputs, form, proof, sizer, size, leftovers));
  }

  @Override
  protected void resume() {
    if (!unasked.isEmpty()) {
      ask();
      return;
    }
    sizer.close();
    if (!forHits.isEmpty()) {
      List<Long> part = ranges.take(forHits, Long.MAX_VALUE);
      produce(() -> leave(part, true));
    } else if (!tooFull.isEmpty()) {
      // A smaller scan is cut into narrower ranges.
      long mostRows = Math.min(MOST_ROWS_CUT_AGAIN, ranges.rows(ranges.all()) / 2);
      List<Long> part = ranges.take(tooFull, mostRows);
      produce(() -> leave(part, false));
    }
  }

  @Override
  protected void release() {
    giveUp();
    forHits.clear();
  }

  private static boolean canPageBySequenceNumber(GroupScan scan) {
    return scan.hasSequenceNumbers()
        && scan.query().group().indices().stream()
            .allMatch(index -> index.profile().hasCheapSequenceRanges());
  }

  private static long countKeys(JsonNode terms) {
    return terms.properties().stream().mapToLong(field -> field.getValue().size()).sum();
  }

  /** Sends waves as far as the budget allows, and one page whatever it says. */
  private void ask() {
    while (scheduled() < WAVES_IN_FLIGHT) {
      List<RangePage> wave = new ArrayList<>();
      while (wave.size() < PAGES_PER_WAVE && !unasked.isEmpty()) {
        int mostRows = held.isEmpty() ? sizer.reserve(1, pageRows) : sizer.idealRows(pageRows);
        if (!held.isEmpty() && !sizer.tryReserve(held.size() + 1, mostRows)) {
          break;
        }
        List<Long> taken = ranges.take(unasked, mostRows);
        int limit = (int) ranges.rows(taken) + 1;
        Request request = sizer.bounded(request(ranges.filter(taken), limit), limit);
        RangePage page = new RangePage(taken, access.send("ES|QL page", request));
        wave.add(page);
        held.add(page);
      }
      if (wave.isEmpty()) {
        return;
      }
      schedule(() -> prove(wave));
    }
  }

  /** Asks for the scan's documents that also match the filter. */
  private Request request(JsonNode filter, int limit) {
    return form.query()
        .then(new EsqlCommand.Limit(limit))
        .over(Dsl.and(proof.filter(), filter))
        .withFormat(form.format());
  }

  private void prove(List<RangePage> wave) {
    Map<RangePage, Reply> replies = new LinkedHashMap<>();
    for (RangePage page : wave) {
      Optional<Reply> reply = held.contains(page) ? access.await(page.reply()) : Optional.empty();
      if (reply.isEmpty()) {
        giveUp();
        return;
      }
      replies.put(page, reply.get());
      sizer.received((int) ranges.rows(page.ranges()), reply.get().byteCount());
    }
    List<Long> read = wave.stream().flatMap(page -> page.ranges().stream()).sorted().toList();
    Supplier<Set<Long>> census = proof.changed(read);
    ask();
    Set<Long> changed = census.get();
    replies.forEach(
        (page, reply) -> {
          if (Collections.disjoint(page.ranges(), changed)) {
            produce(() -> decode(page, reply));
          } else {
            reject(page, changed);
          }
        });
    // An index that changes this fast would waste the later pages too.
    if (2 * changed.size() > read.size()) {
      forHits.addAll(unasked);
      unasked.clear();
    }
  }

  /** A page's rows do not say which range they are in, so the unchanged are asked for once more. */
  private void reject(RangePage page, Set<Long> changed) {
    held.remove(page);
    access.note("some documents changed during the read, and their ranges were read as hits");
    for (long range : page.ranges()) {
      (!changed.contains(range) && askedAgain.add(range) ? unasked : forHits).add(range);
    }
  }

  private Operator decode(RangePage page, Reply reply) {
    if (!held.remove(page)) {
      return new BatchesOperator(layout(), List.of());
    }
    long expected = ranges.rows(page.ranges());
    try {
      // A warning is all that ES|QL says when it puts NULL in place of a value.
      if (!reply.warnings().isEmpty()) {
        throw new IOException("the warnings " + reply.warnings());
      }
      Batch documents = form.decode(reply, (int) expected).orElse(null);
      if (documents != null && documents.rowCount() == expected) {
        searches.trace().addRows(expected);
        return operatorOf(form.hits().rows(documents));
      }
      if (documents != null && documents.rowCount() < expected) {
        throw new IOException("a page that was cut short");
      }
    } catch (IOException e) {
      access.avoid("it sent " + e.getMessage());
      giveUp();
    }
    // At once, because only hits can report an array with its document.
    return leave(page.ranges(), true);
  }

  private Operator leave(List<Long> part, boolean needsHits) {
    return leftovers.apply(
        new Leftover(
            scan.within(ranges.filter(part)), size.withRows(ranges.rows(part)), needsHits));
  }

  /** Leaves every range that has not been handed out to hits. */
  private void giveUp() {
    access.close();
    held.forEach(page -> forHits.addAll(page.ranges()));
    forHits.addAll(unasked);
    forHits.addAll(tooFull);
    List.of(held, unasked, tooFull).forEach(Collection::clear);
    sizer.close();
  }
}
