package io.flatql;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.internal.values.ClientMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement, from its start until it has freed what it holds. It ends at its last row,
 * on a failure, when it is closed, and when a stream is cancelled or runs out of time while nobody
 * is reading. Thread-safe.
 */
final class StatementExecution {
  private final List<Canceller> cancellers;
  private final Cancellation cancellation;
  private final StatementMonitor monitor;
  private final ClientMapper mapper;
  private final StatementMemory memory;

  /** Unlike a monitor, it does not pin a virtual thread that waits for a reply or for memory. */
  private final Lock lock = new ReentrantLock();

  private @Nullable RunningStatement rows;
  private volatile @Nullable CompletableFuture<Boolean> alarm;
  private @Nullable FlatQLException failure;
  private boolean ended;
  private boolean complete;

  StatementExecution(String text, RunSettings settings, ClientMapper mapper, MemoryBudget budget) {
    this.mapper = mapper;
    cancellers = settings.cancellers();
    cancellation = new Cancellation(settings.timeout());
    cancellers.forEach(canceller -> canceller.watch(cancellation));
    monitor = StatementMonitor.start(text, settings);
    memory = StatementMemory.queued(budget, monitor);
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** The request, as one whose work this run's listeners hear of. */
  StatementRequest observe(StatementRequest request) {
    return request.observedBy(monitor.requests(), memory, monitor::observe);
  }

  /** Does all the work of a run that has no rows, and ends the run. */
  <T> T complete(Supplier<T> work) {
    T result = guard(work);
    end(null);
    return result;
  }

  /** Runs the statement to its end. */
  QueryResult fetch(Supplier<RunningStatement> start) {
    ResultColumns columns = open(start);
    List<Batch> batches = new ArrayList<>();
    for (Batch batch = nextBatch(); batch != null; batch = nextBatch()) {
      batches.add(batch);
    }
    return new QueryResult(columns, batches, explain());
  }

  /** Runs the statement up to its first rows. */
  RowStream stream(Supplier<RunningStatement> start) {
    ResultColumns columns = open(start);
    memory.pause();
    CompletableFuture<Boolean> ending = cancellation.newAlarm();
    alarm = ending;
    var unused = ending.thenRun(() -> BackgroundExecutor.THREAD_PER_TASK.execute(this::endUnread));
    return new RowStream(this, columns);
  }

  /** What the statement has done so far. */
  Explain explain() {
    RunningStatement statement = Objects.requireNonNull(rows);
    return new Explain(statement.trace());
  }

  /** An empty reservation, for memory that the reader of the rows holds. */
  Reservation reserve(String owner) {
    return Objects.requireNonNull(rows).reserve(owner);
  }

  @Nullable Batch nextBatch() {
    lock.lock();
    memory.resume();
    try {
      return read();
    } finally {
      memory.pause();
      lock.unlock();
    }
  }

  private @Nullable Batch read() {
    if (complete) {
      return null;
    }
    if (ended) {
      throw failure != null
          ? failure
          : new FlatQLException(
              FlatQLException.Code.CANCELLED, "The stream ended before its last row");
    }
    Batch batch = guard(Objects.requireNonNull(rows)::next);
    if (batch == null) {
      complete = true;
      end(null);
    } else {
      monitor.addRowsReturned(batch.rowCount());
    }
    return batch;
  }

  /** Ends the run from any thread, interrupting a reader. The cause is null for a plain close. */
  void close(@Nullable FlatQLException cause) {
    if (alarm != null) {
      alarm.cancel(false);
    }
    cancellation.cancel();
    end(cause);
  }

  private ResultColumns open(Supplier<RunningStatement> start) {
    rows = guard(start);
    return new ResultColumns(rows.columns(), mapper);
  }

  /** Does some of the statement's work, and ends the run if that fails. */
  private <T extends @Nullable Object> T guard(Supplier<T> work) {
    try {
      return Failures.translate(
          () -> {
            cancellation.check();
            return work.get();
          });
    } catch (FlatQLException cause) {
      end(cause);
      throw cause;
    } catch (Error fatal) {
      end(new FlatQLException(FlatQLException.Code.INTERNAL_ERROR, fatal.toString()));
      throw fatal;
    }
  }

  /** Meets the cancellation in the reader's place. The reader's next call throws it. */
  private void endUnread() {
    try {
      Failures.run(cancellation::check);
    } catch (FlatQLException cause) {
      end(cause);
    }
  }

  /** Only the first call counts. */
  private void end(@Nullable FlatQLException cause) {
    lock.lock();
    try {
      if (!ended) {
        free(cause);
      }
    } finally {
      lock.unlock();
    }
  }

  private void free(@Nullable FlatQLException cause) {
    ended = true;
    failure = cause;
    if (alarm != null) {
      alarm.cancel(false);
    }
    if (rows != null) {
      rows.close();
    }
    memory.close();
    cancellers.forEach(canceller -> canceller.forget(cancellation));
    monitor.end(cause);
  }
}
