package io.flatql.es.read.scan;

import io.flatql.engine.data.memory.Reservation;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Request;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import java.util.List;

/**
 * Decides how many rows a read asks for at a time, from the size of its rows, the room in the
 * budget and what the cluster has refused. It holds the reservation of the replies in flight.
 *
 * <p>A node builds a whole page in its heap before the client can refuse it. So the first page of
 * some columns is one that the node could hold even if each value were large, and later ones grow
 * with the rows that have come. The client remembers how far, so that a read of a few thousand rows
 * is one request from the second time on.
 */
public final class PageSizer implements AutoCloseable {
  private static final String SAFE_ROWS = "rows of a safe page";

  /** The most that a first page may take on the node, in the worst case. */
  private static final long MOST_BYTES_AT_RISK = 256 << 20;

  private static final int FEWEST_FIRST_ROWS = 256;
  private static final int GROWTH = 4;

  private static final long MOST_PAGE_BYTES = 8 << 20;
  private static final int PAGES_PER_BUDGET = 32;

  /** A read waits for the memory of a page this many times smaller, and never shrinks below it. */
  private static final int MOST_SHRINKING = 8;

  private static final long FEWEST_PAGE_BYTES = 32 << 10;

  /** A reply is held by the client, and once more while it is decoded. */
  private static final int COPIES = 2;

  /** How many times its expected size a reply may have before it is dropped unread. */
  private static final int OVERRUN = 4;

  private static final long LOWEST_REPLY_LIMIT = 1 << 20;

  private final Reservation memory;
  private final PlanningHints hints;
  private final long pageBytes;
  private final int mostRows;
  private List<String> columns = List.of();
  private long safeRows;
  private int toleratedRows;
  private long fewestBytesPerRow;
  private long bytesPerRow;

  /** Until a read is known to take several pages, its reply is only counted as it arrives. */
  private boolean isLarge;

  private long reservedPerPage;

  /** Sizes pages of documents, which start small. */
  public PageSizer(GroupScan scan, HitForm form, int mostRows, long bytesPerRow) {
    this(scan, mostRows, bytesPerRow);
    columns = Items.map(form.fetched(), (Symbol symbol) -> scan.column(symbol).name());
    safeRows = firstRows(form);
    if (safeRows < mostRows) {
      safeRows = Math.max(safeRows, hints.number(SAFE_ROWS, columns).orElse(0L));
    }
  }

  /** Sizes pages of groups. A node counts those against its circuit breakers. */
  public PageSizer(GroupScan scan, int mostRows, long bytesPerRow) {
    this.memory = scan.context().reserve("pages of " + scan.searches().table().target());
    this.hints = scan.searches().hints();
    this.pageBytes =
        Math.min(MOST_PAGE_BYTES, scan.context().options().memory().limit() / PAGES_PER_BUDGET);
    this.mostRows = mostRows;
    this.toleratedRows = mostRows;
    this.bytesPerRow = bytesPerRow;
    this.safeRows = mostRows;
  }

  /** The rows that are safe to ask for before anything is known of their size. */
  public static long firstRows(HitForm form) {
    return Math.max(FEWEST_FIRST_ROWS, MOST_BYTES_AT_RISK / form.worstBytesPerHit());
  }

  /** The rows of a page, if the budget has room. */
  public int idealRows(long wanted) {
    long allowed = Math.min(Math.min(safeRows, toleratedRows), pageBytes / bytesPerRow);
    return (int) Math.max(1, Math.min(wanted, allowed));
  }

  /** Reserves room for the pages, each with that many rows, if there is any. */
  public boolean tryReserve(int pages, int rows) {
    isLarge |= pages > 1;
    boolean isGranted = !isLarge || memory.tryReadAhead(COPIES * bytesPerRow * pages * rows);
    reservedPerPage = isGranted ? bytesPerRow * rows : 0;
    return isGranted;
  }

  /** The rows of the next page, with room reserved for that many pages like it. */
  public int reserve(int pages, long wanted) {
    int rows = idealRows(wanted);
    long fewestBytes = Math.max(FEWEST_PAGE_BYTES, pageBytes / MOST_SHRINKING);
    while (!tryReserve(pages, rows)) {
      if (rows == 1 || rows * bytesPerRow <= fewestBytes) {
        memory.cover(COPIES * bytesPerRow * pages * rows);
        reservedPerPage = bytesPerRow * rows;
        break;
      }
      rows /= 2;
    }
    return rows;
  }

  /** Lets a request for several rows be refused as too large. One for a single row is retried. */
  public Request bounded(Request search, int rows) {
    Request page = isLarge ? search.asPage(reservedPerPage) : search;
    return rows == 1 ? page : page.shrinkable(Math.max(LOWEST_REPLY_LIMIT, OVERRUN * pageBytes));
  }

  /** Takes the next rows to be at least this large. */
  public void expectAtLeast(long bytes) {
    bytesPerRow = Math.max(bytesPerRow, bytes);
  }

  /**
   * Sizes pages by a random sample of the scan, which stands for the rows that have yet to come.
   */
  public void sampled(ScanSize size) {
    if (size.bytesPerRow() > 0) {
      fewestBytesPerRow = size.bytesPerRow();
      safeRows = Math.max(safeRows, mostRows);
      expectAtLeast(fewestBytesPerRow);
    }
    isLarge = size.rows() > idealRows(mostRows);
  }

  public void received(int rows, long bytes) {
    isLarge = true;
    if (rows > 0) {
      bytesPerRow = Math.max(fewestBytesPerRow, bytes / rows + 1);
    }
    toleratedRows = Math.min(mostRows, toleratedRows + toleratedRows / 4 + 1);
    long grown = Math.min((long) GROWTH * rows, MOST_PAGE_BYTES / bytesPerRow);
    if (!columns.isEmpty()
        && GROWTH * rows > FEWEST_FIRST_ROWS
        && grown > hints.number(SAFE_ROWS, columns).orElse(0L)) {
      safeRows = Math.max(safeRows, grown);
      hints.put(SAFE_ROWS, columns, grown, PlanningHints.LONG);
    }
  }

  /** Asks for less after a refusal, and throws it if that cannot help. */
  public void refused(int rows, ClusterException refusal) {
    if (rows == 1 || !refusal.isTooLarge()) {
      throw refusal;
    }
    toleratedRows = rows / 2;
    expectAtLeast(refusal.droppedBytes() / rows);
  }

  @Override
  public void close() {
    memory.close();
  }
}
