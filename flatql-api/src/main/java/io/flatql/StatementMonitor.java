package io.flatql;

import io.flatql.engine.data.memory.MemoryListener;
import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.StatementTrace;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a statement's listeners and the log how it is getting on. Thread-safe. */
final class StatementMonitor implements MemoryListener {
  private static final Logger LOG = LoggerFactory.getLogger(FlatQL.class);
  private static final long PROGRESS_NANOS = Duration.ofMillis(100).toNanos();
  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final String text;
  private final String name;
  private final List<StatementListener> listeners;
  private final RequestLog requests;

  /** Requests end on the client's I/O threads, which no listener may hold up. */
  private final Queue<RequestLog.Entry> untold = new ConcurrentLinkedQueue<>();

  private long nextProgress = System.nanoTime();
  private long rowsFetched;
  private long rowsReturned;
  private long bytesSpilled;
  private Duration waited = Duration.ZERO;
  private boolean ended;

  private StatementMonitor(String text, RunSettings settings) {
    this.text = text;
    this.listeners = settings.listeners();
    boolean isHeard = !listeners.isEmpty();
    this.name = settings.name() != null ? settings.name() : isHeard ? StatementNames.of(text) : "";
    this.requests = isHeard ? new RequestLog(untold::add) : new RequestLog();
  }

  static StatementMonitor start(String text, RunSettings settings) {
    StatementMonitor monitor = new StatementMonitor(text, settings);
    LOG.debug("Statement {} starts: {}", monitor.id, text);
    monitor.tell(listener -> listener.onStart(monitor.stats()));
    return monitor;
  }

  RequestLog requests() {
    return requests;
  }

  void observe(StatementTrace trace) {
    if (!listeners.isEmpty() || LOG.isDebugEnabled()) {
      setRowsFetched(trace.rowsFetched());
    }
  }

  synchronized void addRowsReturned(int count) {
    rowsReturned += count;
    reportProgress();
  }

  @Override
  public synchronized void waited(Duration time) {
    waited = waited.plus(time);
    tell(listener -> listener.onWait(stats(), time));
  }

  @Override
  public synchronized void spilled(String operator, long bytes) {
    bytesSpilled += bytes;
    tell(listener -> listener.onSpill(stats(), operator, bytes));
  }

  synchronized void end(@Nullable FlatQLException failure) {
    requests.abandonRunning();
    reportRequests();
    if (LOG.isDebugEnabled()) {
      LOG.debug("Statement {} {}: {}", id, failure == null ? "ended" : "failed", stats(), failure);
    }
    tell(listener -> listener.onEnd(stats(), failure));
    ended = true;
  }

  private synchronized void setRowsFetched(long rows) {
    rowsFetched = rows;
    reportProgress();
  }

  private void reportProgress() {
    reportRequests();
    long now = System.nanoTime();
    if (now - nextProgress >= 0) {
      nextProgress = now + PROGRESS_NANOS;
      tell(listener -> listener.onProgress(stats()));
    }
  }

  private void reportRequests() {
    while (!untold.isEmpty()) {
      SentRequest request = SentRequest.of(untold.remove());
      tell(listener -> listener.onRequest(stats(), request));
    }
  }

  private void tell(Consumer<StatementListener> event) {
    if (ended) {
      return;
    }
    for (StatementListener listener : listeners) {
      try {
        event.accept(listener);
      } catch (RuntimeException failure) {
        // The exception's message may hold values, which are logged only at debug level.
        LOG.warn("{} threw {}", listener.getClass().getName(), failure.getClass().getName());
        LOG.debug("A listener of statement {} failed", id, failure);
      }
    }
  }

  private StatementStats stats() {
    return new StatementStats(
        id,
        text,
        requests.elapsed(),
        requests.count(),
        rowsFetched,
        requests.replyBytes(),
        rowsReturned,
        name,
        waited,
        bytesSpilled);
  }
}
