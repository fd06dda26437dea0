package io.flatql;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.error.QueryException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a running statement, fetched as they are read. It can be read once, in one of its
 * forms, by one thread. It frees what it holds at its end, on a failure, and when it is closed. One
 * that is dropped without being closed keeps its memory until the garbage collector finds it.
 *
 * <pre>{@code
 * try (RowStream rows = flatql.stream("SELECT id, total FROM orders")) {
 *   rows.forEach(System.out::println);
 * }
 * }</pre>
 */
public final class RowStream implements Iterable<Row>, AutoCloseable {
  private static final Cleaner ABANDONED = Cleaner.create();

  private final StatementExecution statement;
  private final ResultColumns columns;
  private final Cleaner.Cleanable closing;
  private boolean claimed;

  RowStream(StatementExecution statement, ResultColumns columns) {
    this.statement = statement;
    this.columns = columns;
    this.closing = ABANDONED.register(this, () -> statement.close(null));
  }

  /** The columns, in order. */
  public List<Column> columns() {
    return columns.list();
  }

  /** What the statement has done so far. */
  public Explain explain() {
    return statement.explain();
  }

  /**
   * The rows. A failure part of the way through is thrown by the iterator. A row stays readable
   * after the iterator has moved on.
   */
  @Override
  public Iterator<Row> iterator() {
    claim();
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
        return new Row(columns, Objects.requireNonNull(batch), row++);
      }
    };
  }

  /** The rows as a Java stream. Closing either closes both. */
  public Stream<Row> rows() {
    Spliterator<Row> rows =
        Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED | Spliterator.NONNULL);
    return StreamSupport.stream(rows, false).onClose(this::close);
  }

  /**
   * The rows as records, beans or single values; see {@link Row#as}. Closing either stream closes
   * both. If the columns do not fit the class, this stream is closed and the call fails.
   */
  public <T> Stream<T> rows(Class<T> type) {
    try {
      columns.rowReader(type);
    } catch (FlatQLException mismatch) {
      statement.close(mismatch);
      throw mismatch;
    }
    return rows().map(row -> row.as(type));
  }

  /**
   * The rows as Arrow batches, in the caller's memory. The caller closes the reader, which closes
   * this stream.
   */
  public ArrowReader toArrow(BufferAllocator allocator) {
    claim();
    requireArrow();
    return ArrowResults.reader(this, columns, allocator);
  }

  /**
   * Writes the rows in Arrow's IPC streaming format, and closes this stream but not the target.
   * Unlike Arrow's own writer, it needs no JVM flag.
   *
   * @return the number of rows
   * @throws IOException if the target does
   */
  public long writeArrow(OutputStream target) throws IOException {
    claim();
    requireArrow();
    try {
      return ArrowResults.write(this, columns, target);
    } catch (QueryException failure) {
      throw new FlatQLException(failure);
    } finally {
      close();
    }
  }

  /**
   * An empty share of the statement's memory budget, for rows that the reader keeps, as a file
   * writer does. It is given back when it is closed, or when this stream ends.
   */
  public MemoryReservation reserveMemory() {
    return new MemoryReservation(statement.reserve("reader"));
  }

  /** Ends the statement. Any thread may call it; a reader that is not at the end then fails. */
  @Override
  public void close() {
    closing.clean();
  }

  @Nullable Batch nextBatch() {
    try {
      return statement.nextBatch();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void requireArrow() {
    try {
      Failures.run(ArrowMemory::require);
    } catch (FlatQLException denied) {
      statement.close(denied);
      throw denied;
    }
  }

  private void claim() {
    if (claimed) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_STATEMENT, "A RowStream can be read only once");
    }
    claimed = true;
  }
}
