package io.flatql.engine.trace;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.KeySet;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What was fetched for one alias of a table, and how. Thread-safe. */
public final class ScanTrace {
  private static final int MOST_NOTES = 20;

  /**
   * The first request of a shape, and how many of that shape there were.
   *
   * @param forPeople the request in a few lines that can be sent again; null unless it reads rows
   */
  public record Request(
      String method,
      String path,
      Supplier<String> json,
      @Nullable Supplier<String> forPeople,
      int count) {}

  private final StatementTrace statement;
  private final String table;
  private final String alias;
  private final Set<String> pushed = new LinkedHashSet<>();
  private final Map<String, String> notPushed = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Map<String, Request> requests = new LinkedHashMap<>();
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong estimatedRows = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();

  ScanTrace(StatementTrace statement, String table, String alias) {
    this.statement = statement;
    this.table = table;
    this.alias = alias;
  }

  /** Adds the rows that a read would fetch, for a statement that is only explained. */
  public void addEstimatedRows(long count) {
    estimatedRows.addAndGet(count);
  }

  public long estimatedRows() {
    return estimatedRows.get();
  }

  /** Records work that the source does, such as a condition or "top 10 by rating DESC". */
  public synchronized void addPushed(String work) {
    pushed.add(work);
  }

  public synchronized void addNotPushed(String work, String reason) {
    notPushed.putIfAbsent(work, reason);
  }

  public synchronized void addNote(String note) {
    if (notes.size() < MOST_NOTES) {
      notes.add(note);
    }
  }

  /** Records that the source applies a key filter. */
  public void addKeyFilter(KeySet keys) {
    String count =
        keys.isPlaceholder() ? " will be filtered to the" : " was filtered to the " + keys.total();
    String noun = keys.total() == 1 ? " join key" : " join keys";
    addNote(table + count + noun + " found in " + keys.origin());
  }

  /**
   * Records a request. Only the first of each shape is kept.
   *
   * @param request is asked only for the first; what it gives must not hold the client, a reply or
   *     a long key list
   */
  public synchronized void addRequest(String shape, Supplier<Request> request) {
    requests.compute(
        shape,
        (key, first) ->
            first == null
                ? request.get()
                : new Request(
                    first.method, first.path, first.json, first.forPeople, first.count + 1));
  }

  public void addReply(long replyBytes, long replyNanos) {
    bytes.addAndGet(replyBytes);
    nanos.addAndGet(replyNanos);
  }

  /** Counts fetched rows, and fails the statement once it has fetched too many. */
  public void addRows(long count) {
    rows.addAndGet(count);
    statement.notifyObserver();
    expectRows(0);
  }

  /** Whether the statement may fetch that many more rows. */
  public boolean allowsRows(long count) {
    return count <= statement.fetchLimit() - statement.rowsFetched();
  }

  /** Fails the statement if that many more rows would be too many. */
  public void expectRows(long count) {
    if (!allowsRows(count)) {
      String cause =
          notPushed().isEmpty() ? "" : " Not pushed to the cluster: " + notPushed() + ".";
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "Reading %s as %s takes the statement past its limit of %d fetched rows.%s Narrow it, or raise the fetchLimit option"
              .formatted(table, alias, statement.fetchLimit(), cause));
    }
  }

  public String table() {
    return table;
  }

  public String alias() {
    return alias;
  }

  public long rows() {
    return rows.get();
  }

  public long bytes() {
    return bytes.get();
  }

  public Duration time() {
    return Duration.ofNanos(nanos.get());
  }

  public synchronized List<String> pushed() {
    return List.copyOf(pushed);
  }

  public synchronized Map<String, String> notPushed() {
    return new LinkedHashMap<>(notPushed);
  }

  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  public synchronized List<Request> requests() {
    return List.copyOf(requests.values());
  }
}
