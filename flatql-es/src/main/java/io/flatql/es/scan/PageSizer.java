package io.flatql.es.scan;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Request;

/**
 * Decides how many rows a read asks for at a time, from the size of its rows, the room in the
 * budget and what the cluster has refused. It holds the reservation of the replies in flight.
 */
final class PageSizer implements AutoCloseable {
  private static final long MOST_PAGE_BYTES = 8 << 20;
  private static final int PAGES_PER_BUDGET = 32;

  /** A page this small is asked for even when the budget is used up, so that reads go on. */
  private static final long FEWEST_PAGE_BYTES = 32 << 10;

  /** A reply is held by the client, and once more while it is decoded. */
  private static final int COPIES = 2;

  /** How many times its expected size a reply may have before it is dropped unread. */
  private static final int OVERRUN = 4;

  private static final long LOWEST_REPLY_LIMIT = 1 << 20;

  private final Reservation memory;
  private final long pageBytes;
  private final int mostRows;
  private long bytesPerRow;
  private int tolerated;

  PageSizer(ExecutionContext context, String table, int mostRows, long bytesPerRow) {
    this.memory = context.reserve("pages of " + table);
    this.pageBytes =
        Math.min(MOST_PAGE_BYTES, context.options().memory().limit() / PAGES_PER_BUDGET);
    this.mostRows = mostRows;
    this.tolerated = mostRows;
    this.bytesPerRow = bytesPerRow;
  }

  /** The rows of a page, if the budget has room. */
  int idealRows(long wanted) {
    return (int) Math.max(1, Math.min(Math.min(tolerated, wanted), pageBytes / bytesPerRow));
  }

  /** Reserves room for so many pages of so many rows, if there is any. */
  boolean tryReserve(int pages, int rows) {
    return memory.tryResize(COPIES * bytesPerRow * pages * rows);
  }

  /** The rows of the next page, with room reserved for that many pages like it. */
  int reserve(int pages, long wanted) {
    int rows = idealRows(wanted);
    while (!tryReserve(pages, rows) && rows > 1 && rows * bytesPerRow > FEWEST_PAGE_BYTES) {
      rows /= 2;
    }
    return rows;
  }

  /** Lets a request for several rows be refused as too large. One for a single row is retried. */
  Request bounded(Request search, int rows) {
    return rows == 1
        ? search
        : search.shrinkable(Math.max(LOWEST_REPLY_LIMIT, OVERRUN * pageBytes));
  }

  void expectAtLeast(long bytes) {
    bytesPerRow = Math.max(bytesPerRow, bytes);
  }

  void received(int rows, long bytes) {
    if (rows > 0) {
      bytesPerRow = bytes / rows + 1;
    }
    tolerated = Math.min(mostRows, tolerated + tolerated / 4 + 1);
  }

  void refused(int rows, ClusterException tooLarge) {
    tolerated = Math.max(1, rows / 2);
    expectAtLeast(tooLarge.droppedBytes() / rows);
  }

  @Override
  public void close() {
    memory.close();
  }
}
