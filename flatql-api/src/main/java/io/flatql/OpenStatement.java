package io.flatql;

import io.flatql.engine.data.vector.Batch;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has started, until it has freed what it holds. It does so at its last row, on a
 * failure, when it is closed, and when it is cancelled or runs out of time while nobody is reading.
 * Thread-safe.
 */
final class OpenStatement {
  private final BatchCursor cursor;
  private final Run run;
  private final CompletableFuture<Boolean> alarm;
  private @Nullable FlatQLException unseenFailure;
  private boolean ended;
  private boolean complete;

  private OpenStatement(BatchCursor cursor, Run run) {
    this.cursor = cursor;
    this.run = run;
    this.alarm = run.cancellation().newAlarm();
  }

  static OpenStatement of(BatchCursor cursor, Run run) {
    OpenStatement statement = new OpenStatement(cursor, run);
    var unused = statement.alarm.thenRun(() -> Background.THREAD_PER_TASK.execute(statement::stop));
    return statement;
  }

  synchronized @Nullable Batch nextBatch() {
    if (complete) {
      return null;
    }
    if (ended) {
      throw unseenFailure != null
          ? unseenFailure
          : new FlatQLException(
              FlatQLException.Code.CANCELLED, "The stream ended before its last row");
    }
    Batch batch = null;
    try {
      batch = run.attempt(cursor.batches());
      complete = batch == null;
      return batch;
    } finally {
      if (batch == null) {
        end();
      } else {
        run.addRowsReturned(batch.rowCount());
      }
    }
  }

  void fail(FlatQLException failure) {
    run.end(failure);
    close();
  }

  void close() {
    alarm.cancel(false);
    run.cancellation().cancel();
    end();
  }

  /** Meets the cancellation in the reader's place, and keeps it for the reader's next call. */
  private synchronized void stop() {
    try {
      if (!ended) {
        nextBatch();
      }
    } catch (FlatQLException failure) {
      unseenFailure = failure;
    }
  }

  private synchronized void end() {
    if (!ended) {
      ended = true;
      alarm.cancel(false);
      cursor.close().run();
      run.end(null);
    }
  }
}
