package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.aggregate.WorkingMemory;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Expressions over a segment's rows, computed a page at a time as they are asked for. */
final class SegmentColumns implements PagedRows {
  /** Pages are kept once they have been read this often on average. */
  private static final int READS_BEFORE_KEEPING = 4;

  private final Segment segment;
  private final List<SqlType> types;
  private final Projection projection;
  private final WorkingMemory gathered;
  private Page latest = new Page(0, new Batch(List.of(), 0));
  private Page earlier = latest;
  private final NavigableMap<Integer, Page> kept = new TreeMap<>();
  private final WorkingMemory keptMemory;
  private long keptBytes;
  private long rowsRead;
  private int farthest;

  SegmentColumns(Segment segment, List<SqlType> types, Projection projection) {
    this.segment = segment;
    this.types = types;
    this.projection = projection;
    gathered = segment.newMemory();
    keptMemory = segment.newMemory();
  }

  List<SqlType> types() {
    return types;
  }

  @Override
  public Page pageAt(int position) {
    if (!latest.contains(position)) {
      Page page = earlier.contains(position) ? earlier : read(position);
      earlier = latest;
      latest = page;
    }
    return latest;
  }

  /**
   * The first column at these positions, where a negative one gives NULL. Each page is read once.
   */
  Vector valuesAt(int[] positions) {
    if (ascend(positions)) {
      return gather(types.get(0), positions, gathered);
    }
    long[] numbered = new long[positions.length];
    Arrays.setAll(numbered, i -> ((long) positions[i] << Integer.SIZE) | i);
    Arrays.sort(numbered);
    int[] ascending = new int[positions.length];
    int[] places = new int[positions.length];
    for (int i = 0; i < numbered.length; i++) {
      ascending[i] = (int) (numbered[i] >> Integer.SIZE);
      places[(int) numbered[i]] = i;
    }
    return gather(types.get(0), ascending, gathered).gather(places, places.length);
  }

  /** The rows from a position on, up to another or to the end of the page. */
  Batch rowsFrom(int position, long limit) {
    Page page = pageAt(position);
    return page.rows().slice(position - page.start(), (int) Math.min(limit, page.end()) - position);
  }

  /** The rows in which the first column is not NULL. */
  RankSelectBitmap presentRows() {
    segment.newMemory().require(RankSelectBitmap.bytesFor(segment.rowCount()));
    long[] bits = new long[Validity.words(segment.rowCount())];
    for (int position = 0; position < segment.rowCount(); position++) {
      Page page = pageAt(position);
      if (!page.rows().column(0).isNull(position - page.start())) {
        Validity.set(bits, position);
      }
    }
    return new RankSelectBitmap(bits, segment.rowCount());
  }

  private Page read(int position) {
    Map.Entry<Integer, Page> nearest = kept.floorEntry(position);
    if (nearest != null && nearest.getValue().contains(position)) {
      return nearest.getValue();
    }
    Page stored = segment.pageAt(position);
    Page page = new Page(stored.start(), projection.evaluate(stored.rows()));
    rowsRead += page.rows().rowCount();
    farthest = Math.max(farthest, page.end());
    if (rowsRead > (long) READS_BEFORE_KEEPING * farthest) {
      keep(page);
    }
    return page;
  }

  /** Frames move forward on the whole, so the first pages make room if there is none. */
  private void keep(Page page) {
    kept.put(page.start(), page);
    keptBytes += page.rows().retainedBytes();
    while (!keptMemory.request(keptBytes)) {
      keptBytes -= kept.pollFirstEntry().getValue().rows().retainedBytes();
    }
  }

  private static boolean ascend(int[] positions) {
    int highest = -1;
    for (int position : positions) {
      if (position >= 0 && position < highest) {
        return false;
      }
      highest = Math.max(highest, position);
    }
    return true;
  }
}
