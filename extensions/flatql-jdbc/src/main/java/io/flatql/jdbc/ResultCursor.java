package io.flatql.jdbc;

import io.flatql.Row;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows behind a result set. Any method may throw a {@link FlatQLException}. */
interface ResultCursor {
  boolean hasNext();

  /** Moves to the next row, which must exist. */
  void advance();

  /** A cell of the current row, by its position from 0. */
  @Nullable Object get(int index);

  static ResultCursor overRows(Iterable<Row> rows) {
    return over(rows.iterator(), Row::get);
  }

  static ResultCursor overLists(List<? extends List<?>> rows) {
    return over(rows.iterator(), List::get);
  }

  private static <R> ResultCursor over(Iterator<? extends R> rows, Cells<R> cells) {
    return new ResultCursor() {
      private @Nullable R current;

      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public void advance() {
        current = rows.next();
      }

      @Override
      public @Nullable Object get(int index) {
        return cells.get(Objects.requireNonNull(current), index);
      }
    };
  }

  /** How a cell is taken from one kind of row. */
  interface Cells<R> {
    @Nullable Object get(R row, int index);
  }
}
