package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.pick.Picker;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Numbered rows that are at hand a page at a time. */
public interface PagedRows {
  /** Consecutive rows, of which the first has the number {@code start}. */
  record Page(int start, Batch rows) {
    public int end() {
      return start + rows.rowCount();
    }

    public boolean contains(int position) {
      return position >= start && position < end();
    }
  }

  Page pageAt(int position);

  /** Rows that are all at hand. */
  static PagedRows of(Batch rows) {
    Page page = new Page(0, rows);
    return position -> page;
  }

  /** The number of rows after adding more to them, which an int must hold. */
  static int extend(int rowCount, int more) {
    if (more > Integer.MAX_VALUE - Long.SIZE - rowCount) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "A window partition, or an aggregate that keeps its rows, takes at most 2 billion rows");
    }
    return rowCount + more;
  }

  /**
   * The first column at these positions, where a negative one gives NULL. It turns pages as the
   * positions lead.
   *
   * @param memory is set to what the values take, and as much again to make something of them
   */
  default Vector gather(SqlType type, int[] positions, WorkingMemory memory) {
    boolean hasFixedWidth = LongVector.holds(type) || type.isFloating();
    List<Vector> parts = new ArrayList<>();
    long bytes = (long) positions.length * Long.BYTES;
    int from = 0;
    while (from < positions.length) {
      int to = from;
      while (to < positions.length && positions[to] < 0) {
        to++;
      }
      Page page =
          to < positions.length ? pageAt(positions[to]) : new Page(0, Batch.empty(List.of(type)));
      while (to < positions.length && (positions[to] < 0 || page.contains(positions[to]))) {
        to++;
      }
      Vector values = page.rows().column(0);
      int[] rows = new int[to - from];
      for (int i = 0; i < rows.length; i++) {
        rows[i] = Math.max(-1, positions[from + i] - page.start());
        bytes += hasFixedWidth || rows[i] < 0 ? 0 : values.byteSize(rows[i], 1);
      }
      memory.require(2 * bytes);
      parts.add(values.gather(rows, rows.length));
      from = to;
    }
    return Vector.concat(type, parts);
  }

  /** A picker's results, given the positions of all that it picks from groups of these sizes. */
  default Vector pick(
      Picker picker, SqlType type, int[] sizes, int[] positions, WorkingMemory memory) {
    Vector picked = gather(type, positions, memory);
    memory.require(2 * picked.byteSize() + positions.length * picker.bytesPerPick());
    return picker.finish(picked, sizes);
  }
}
