package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a large scan in ES|QL's pages, each a few ranges of {@code _seq_no}. Pages are asked for in
 * waves, and a wave is held until {@link PageProof} has checked it, while the next is on its way.
 * Every range is handed out once: from a page that is proven, or else from hits at the point in
 * time.
 */
final class EsqlPager implements Operator {
  /** ES|QL cuts at 10,000 rows without a word, and one row more than expected must show. */
  private static final int MOST_PAGE_ROWS = 9_999;

  private static final int BATCHES_PER_PAGE = 3;
  private static final int FEWEST_BATCHES = 3;

  /** A list of keys is looked up again for each request of the proof. */
  private static final int FEWEST_BATCHES_BY_KEYS = 12;

  private static final int PAGES_PER_WAVE = 8;
  private static final int WAVES_IN_FLIGHT = 2;
  private static final long MOST_ROWS_CUT_AGAIN = 2_000_000;

  private record Asked(List<Long> ranges, CompletableFuture<Reply> reply) {}

  private record Proven(Asked asked, Reply reply) {}

  private final GroupScan scan;
  private final List<Symbol> outputs;
  private final EsqlForm form;
  private final EsqlAccess access;
  private final PageProof proof;
  private final SequenceRanges ranges;
  private final int pageRows;
  private final PageSizer sizer;
  private final NavigableSet<Long> unasked = new TreeSet<>();
  private final NavigableSet<Long> crowded = new TreeSet<>();
  private final NavigableSet<Long> forHits = new TreeSet<>();
  private final Set<Long> askedAgain = new HashSet<>();
  private final Deque<List<Asked>> waves = new ArrayDeque<>();
  private final Deque<Proven> proven = new ArrayDeque<>();
  private @Nullable Operator detour;

  private EsqlPager(
      GroupScan scan,
      List<Symbol> outputs,
      EsqlForm form,
      EsqlAccess access,
      PageProof proof,
      PageSizer sizer) {
    this.scan = scan;
    this.outputs = outputs;
    this.form = form;
    this.access = access;
    this.proof = proof;
    this.ranges = proof.ranges();
    this.sizer = sizer;
    this.pageRows = sizer.idealRows(MOST_PAGE_ROWS);
    Set<Long> unfit = proof.unfit(form.hits().doubts());
    for (long range : ranges.all()) {
      if (ranges.rows(range) > pageRows) {
        crowded.add(range);
      } else {
        (unfit.contains(range) ? forHits : unasked).add(range);
      }
    }
    ask();
  }

  /** The rows from which the proof costs less than it saves. */
  static long fewestRows(GroupScan scan) {
    long batches =
        scan.filter().findValue("terms") == null ? FEWEST_BATCHES : FEWEST_BATCHES_BY_KEYS;
    return batches * scan.context().options().batchRows();
  }

  /** Starts to read the whole scan, of about so many rows, if ES|QL is exact for it. */
  static Optional<Operator> open(GroupScan scan, List<Symbol> outputs, long rows) {
    EsqlForm form = EsqlForm.of(scan, outputs).orElse(null);
    if (form == null) {
      return Optional.empty();
    }
    EsqlAccess access =
        new EsqlAccess(
            scan.searches(), form.commands() + Items.map(form.hits().fetched(), Symbol::name));
    if (!access.isWorthTrying()) {
      return Optional.empty();
    }
    long wanted =
        Math.min(MOST_PAGE_ROWS, (long) BATCHES_PER_PAGE * scan.context().options().batchRows());
    PageSizer sizer =
        new PageSizer(
            scan.context(), scan.searches().table().target(), (int) wanted, form.bytesPerRow());
    return PageProof.begin(scan, access, rows, sizer.idealRows(wanted))
        .map(proof -> new EsqlPager(scan, outputs, form, access, proof, sizer));
  }

  @Override
  public List<Symbol> layout() {
    return outputs;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      scan.context().cancellation().check();
      Batch rows = null;
      if (detour != null) {
        rows = detour.next();
        if (rows == null) {
          endDetour();
        }
      } else if (!proven.isEmpty()) {
        rows = decode(proven.remove());
      } else if (!waves.isEmpty()) {
        prove(waves.element());
      } else if (!unasked.isEmpty()) {
        ask();
      } else if (!startOnTheRest()) {
        return null;
      }
      if (rows != null && rows.rowCount() > 0) {
        return rows;
      }
    }
  }

  @Override
  public void close() {
    giveUp();
    endDetour();
    forHits.clear();
  }

  /** Sends waves as far as the budget allows, and one page whatever it says. */
  private void ask() {
    while (waves.size() < WAVES_IN_FLIGHT) {
      List<Asked> wave = new ArrayList<>();
      while (wave.size() < PAGES_PER_WAVE && !unasked.isEmpty()) {
        int held = proven.size() + waves.stream().mapToInt(List::size).sum() + wave.size();
        int mostRows = held == 0 ? sizer.reserve(1, pageRows) : sizer.idealRows(pageRows);
        if (held > 0 && !sizer.tryReserve(held + 1, mostRows)) {
          break;
        }
        List<Long> page = ranges.take(unasked, mostRows);
        int limit = (int) ranges.rows(page) + 1;
        Request request = sizer.bounded(request(ranges.filter(page), limit), limit);
        wave.add(new Asked(page, access.send("ES|QL page", request)));
      }
      if (wave.isEmpty()) {
        return;
      }
      waves.add(wave);
    }
  }

  /** Asks for the scan's documents that also match the filter. */
  private Request request(JsonNode filter, int limit) {
    String table = scan.searches().table().target().replace("\\", "\\\\").replace("\"", "\\\"");
    return Request.to(Api.ESQL)
        .withFormat(form.format())
        .withParameter("allow_partial_results", false)
        .withBody(
            Dsl.object()
                .put("query", "FROM \"" + table + "\"" + form.commands() + " | LIMIT " + limit)
                .set("filter", Dsl.and(proof.filter(), filter)));
  }

  private void prove(List<Asked> wave) {
    List<Proven> arrived = new ArrayList<>();
    for (Asked page : wave) {
      Optional<Reply> reply = access.await(page.reply());
      if (reply.isEmpty()) {
        giveUp();
        return;
      }
      arrived.add(new Proven(page, reply.get()));
      sizer.received((int) ranges.rows(page.ranges()), reply.get().byteCount());
    }
    List<Long> read = wave.stream().flatMap(page -> page.ranges().stream()).sorted().toList();
    Supplier<Set<Long>> census = proof.changed(read);
    waves.remove();
    proven.addAll(arrived);
    ask();
    Set<Long> changed = census.get();
    for (Proven page : arrived) {
      if (page.asked().ranges().stream().anyMatch(changed::contains)) {
        proven.remove(page);
        reject(page.asked(), changed);
      }
    }
    // An index that changes this fast would waste the later pages too.
    if (2 * changed.size() > read.size()) {
      forHits.addAll(unasked);
      unasked.clear();
    }
  }

  /** A page's rows do not say which range they are in, so the unchanged are asked for once more. */
  private void reject(Asked page, Set<Long> changed) {
    access.note("some documents changed during the read, and their ranges were read as hits");
    for (long range : page.ranges()) {
      (!changed.contains(range) && askedAgain.add(range) ? unasked : forHits).add(range);
    }
  }

  private @Nullable Batch decode(Proven page) {
    List<Long> read = page.asked().ranges();
    long expected = ranges.rows(read);
    try {
      // A warning is all that ES|QL says when it puts NULL in place of a value.
      if (!page.reply().warnings().isEmpty()) {
        throw new IOException("the warnings " + page.reply().warnings());
      }
      Batch documents = form.decode(page.reply(), (int) expected).orElse(null);
      if (documents != null && documents.rowCount() == expected) {
        scan.searches().trace().addRows(expected);
        return form.hits().rows(documents);
      }
      if (documents != null && documents.rowCount() < expected) {
        throw new IOException("a page that was cut short");
      }
    } catch (IOException e) {
      access.avoid("it sent " + e.getMessage());
      giveUp();
    }
    // At once, as hits are what reports an array, with its document.
    readHits(read);
    return null;
  }

  /** Starts on ranges that the pages have left, if there are any. */
  private boolean startOnTheRest() {
    sizer.close();
    if (!forHits.isEmpty()) {
      readHits(ranges.take(forHits, Long.MAX_VALUE));
    } else if (!crowded.isEmpty()) {
      cutAgain();
    }
    return detour != null;
  }

  private void readHits(List<Long> read) {
    detour = scan.within(ranges.filter(read)).readHits(outputs);
  }

  /** Ranges too full for a page become smaller scans, which are cut into narrower ranges. */
  private void cutAgain() {
    long mostRows = Math.min(MOST_ROWS_CUT_AGAIN, ranges.rows(ranges.all()) / 2);
    List<Long> part = ranges.take(crowded, mostRows);
    GroupScan smaller = scan.within(ranges.filter(part));
    long rows = ranges.rows(part);
    Optional<Operator> pages =
        rows < fewestRows(smaller) ? Optional.empty() : open(smaller, outputs, rows);
    detour = pages.orElseGet(() -> smaller.readHits(outputs));
  }

  private void endDetour() {
    if (detour != null) {
      detour.close();
      detour = null;
    }
  }

  /** Leaves every range that has not been handed out to hits. */
  private void giveUp() {
    access.close();
    waves.forEach(wave -> wave.forEach(page -> forHits.addAll(page.ranges())));
    proven.forEach(page -> forHits.addAll(page.asked().ranges()));
    forHits.addAll(unasked);
    forHits.addAll(crowded);
    List.of(waves, proven, unasked, crowded).forEach(Collection::clear);
    sizer.close();
  }
}
