package io.flatql;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.trace.StatementTrace;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a statement as its cancellers, its listeners and the log see it. Thread-safe. */
final class Run {
  private static final Logger LOG = LoggerFactory.getLogger(FlatQL.class);
  private static final long PROGRESS_NANOS = Duration.ofMillis(100).toNanos();
  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final long started = System.nanoTime();
  private final String statement;
  private final RunSettings settings;
  private final Cancellation cancellation;
  private @Nullable StatementTrace trace;
  private long nextProgress = started;
  private long rowsReturned;
  private boolean ended;

  Run(String statement, RunSettings settings) {
    this.statement = statement;
    this.settings = settings;
    cancellation = new Cancellation(settings.timeout());
    settings.cancellers().forEach(canceller -> canceller.watch(cancellation));
    LOG.debug("Statement {} starts: {}", id, statement);
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Does some of the statement's work, and ends the run if that fails. */
  <T extends @Nullable Object> T attempt(Supplier<T> work) {
    try {
      return Failures.translate(
          () -> {
            cancellation.check();
            return work.get();
          });
    } catch (FlatQLException failure) {
      end(failure);
      throw failure;
    }
  }

  synchronized void observe(StatementTrace grown) {
    trace = grown;
    reportProgress();
  }

  synchronized void addRowsReturned(int count) {
    rowsReturned += count;
    reportProgress();
  }

  /** Only the first call counts. */
  synchronized void end(@Nullable FlatQLException failure) {
    if (ended) {
      return;
    }
    ended = true;
    settings.cancellers().forEach(canceller -> canceller.forget(cancellation));
    if (LOG.isDebugEnabled()) {
      LOG.debug("Statement {} {}: {}", id, failure == null ? "ended" : "failed", stats(), failure);
    }
    tell(listener -> listener.onEnd(stats(), failure));
  }

  private void reportProgress() {
    long now = System.nanoTime();
    if (!ended && now - nextProgress >= 0) {
      nextProgress = now + PROGRESS_NANOS;
      tell(listener -> listener.onProgress(stats()));
    }
  }

  private void tell(Consumer<StatementListener> news) {
    for (StatementListener listener : settings.listeners()) {
      try {
        news.accept(listener);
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
        statement,
        Duration.ofNanos(System.nanoTime() - started),
        trace == null ? 0 : trace.requests().count(),
        trace == null ? 0 : trace.rowsFetched(),
        trace == null ? 0 : trace.requests().replyBytes(),
        rowsReturned);
  }
}
