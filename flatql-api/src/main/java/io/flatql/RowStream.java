package io.flatql;

import io.flatql.engine.context.Cancellation;
import io.flatql.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a running statement, fetched as they are read. It can be iterated once, by one
 * thread. It frees what it holds at its end, on a failure, and when it is closed.
 */
public final class RowStream implements Iterable<Row>, AutoCloseable {
  private final BatchCursor cursor;
  private final Cancellation cancellation;
  private final Runnable onEnd;
  private boolean iterated;
  private boolean ended;
  private boolean complete;

  RowStream(BatchCursor cursor, Cancellation cancellation, Runnable onEnd) {
    this.cursor = cursor;
    this.cancellation = cancellation;
    this.onEnd = onEnd;
  }

  /** The columns, in order. */
  public List<Column> columns() {
    return cursor.columns().list();
  }

  /** What the statement has done so far. */
  public Explain explain() {
    return cursor.explain().get();
  }

  /** The rows. A failure part of the way through is thrown by the iterator. */
  @Override
  public Iterator<Row> iterator() {
    if (iterated) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_STATEMENT, "A RowStream can be read only once");
    }
    iterated = true;
    return new Iterator<>() {
      private @Nullable Batch batch;
      private int row;

      @Override
      public boolean hasNext() {
        if (batch == null || row == batch.rowCount()) {
          batch = nextBatch();
          row = 0;
        }
        return batch != null;
      }

      @Override
      public Row next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return new Row(cursor.columns(), Objects.requireNonNull(batch), row++);
      }
    };
  }

  /** Ends the statement. Any thread may call it; a reader that is not at the end then fails. */
  @Override
  public void close() {
    cancellation.cancel();
    end();
  }

  QueryResult toResult() {
    List<Batch> batches = new ArrayList<>();
    for (Batch batch = nextBatch(); batch != null; batch = nextBatch()) {
      batches.add(batch);
    }
    return new QueryResult(cursor.columns(), batches, explain());
  }

  private synchronized @Nullable Batch nextBatch() {
    if (complete) {
      return null;
    }
    if (ended) {
      throw new FlatQLException(
          FlatQLException.Code.CANCELLED, "The stream ended before its last row");
    }
    Batch batch = null;
    try {
      batch = Failures.translate(cursor.batches());
      complete = batch == null;
      return batch;
    } finally {
      if (batch == null) {
        end();
      }
    }
  }

  private synchronized void end() {
    if (!ended) {
      ended = true;
      onEnd.run();
      cursor.close().run();
    }
  }
}
