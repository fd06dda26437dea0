package io.flatql;

import io.flatql.engine.split.Division;
import io.flatql.engine.split.Share;
import java.io.Serializable;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The splits of a statement. Together they give exactly its rows, in no order, as they were when it
 * was cut.
 *
 * <p>The set owns one point in time per table, which keeps the cluster from freeing deleted
 * documents. Close it once every split has run. A set that is never closed expires {@link
 * #keepAlive} after its last use; either way its splits then fail with {@code SNAPSHOT_EXPIRED}. It
 * is thread-safe.
 */
public final class Splits implements Iterable<Split>, AutoCloseable {
  private final Splitting splitting;
  private final Saved saved;
  private final List<Split> splits;

  /** The set, apart from the instance that runs it. */
  record Saved(FrozenStatement statement, Division division, List<Share> shares)
      implements Serializable {}

  Splits(Splitting splitting, Saved saved) {
    this.splitting = splitting;
    this.saved = saved;
    this.splits =
        IntStream.range(0, saved.shares().size())
            .mapToObj(i -> new Split(saved.statement(), saved.shares().get(i), i))
            .toList();
  }

  /** At least one split. Intervals are in order, and NULL times last. A split may have no rows. */
  public List<Split> list() {
    return splits;
  }

  @Override
  public Iterator<Split> iterator() {
    return splits.iterator();
  }

  /** The columns of every split. */
  public List<Column> columns() {
    return saved.statement().columns();
  }

  /** How long the cluster keeps a table's point in time after the last request to it. */
  public Duration keepAlive() {
    return saved.statement().snapshot().keepAlive();
  }

  /**
   * A split's rows as {@link FlatQL#from(Split)} gives them, but under the limits, listeners and
   * cancellers of the relation that was cut.
   */
  public Relation relation(Split split) {
    return splitting.relation(split);
  }

  /**
   * Starts the keep-alive of every table again.
   *
   * @throws FlatQLException with {@code SNAPSHOT_EXPIRED}, if it is too late
   */
  public void renew() {
    splitting.renew(saved.statement().snapshot());
  }

  /**
   * Cuts the statement again, with the same {@code now()}, from its tables as they are now. The
   * caller closes both sets.
   */
  public Splits onNewerSnapshot() {
    return splitting.cut(saved.division(), keepAlive(), saved.statement().now());
  }

  /** The whole set as one line of ASCII, from which {@link Relation#resumeSplits} restores it. */
  public String encode() {
    return SplitText.encode(saved);
  }

  /** Closes the points in time, wherever splits still run. It does not throw. */
  @Override
  public void close() {
    splitting.release(saved.statement().snapshot());
  }

  @Override
  public String toString() {
    return splits.size() + " splits, by " + saved.division();
  }
}
