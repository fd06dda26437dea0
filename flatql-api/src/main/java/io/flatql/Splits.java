package io.flatql;

import io.flatql.internal.split.SavedSplit;
import io.flatql.internal.split.SavedSplits;
import io.flatql.internal.split.SavedStatement;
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
 *
 * <pre>{@code
 * try (Splits splits = flatql.from("orders").splits(SplitBy.parts(8))) {
 *   splits.list().parallelStream().forEach(split -> save(flatql.from(split)));
 * }
 * }</pre>
 */
public final class Splits implements Iterable<Split>, AutoCloseable {
  private final RelationSplitter splitting;
  private final SavedSplits saved;
  private final List<Split> splits;

  Splits(RelationSplitter splitting, SavedSplits saved) {
    this.splitting = splitting;
    this.saved = saved;
    SavedSplits.Contents contents = saved.contents();
    this.splits =
        contents == null
            ? List.of()
            : IntStream.range(0, contents.shares().size())
                .mapToObj(
                    i ->
                        new SavedSplit(
                            saved.statement(), contents.tables(), contents.shares().get(i), i))
                .map(Split::new)
                .toList();
  }

  /**
   * At least one split. Intervals are in order, and NULL times last. A split may have no rows.
   *
   * @throws FlatQLException with {@code SNAPSHOT_EXPIRED}, if the set was resumed from another
   *     version of FlatQL whose snapshots this one cannot read
   */
  public List<Split> list() {
    var unused = contents();
    return splits;
  }

  @Override
  public Iterator<Split> iterator() {
    return list().iterator();
  }

  /** The columns of every split. */
  public List<Column> columns() {
    return ResultColumns.describe(saved.statement().columns());
  }

  /** How long the cluster keeps a table's point in time after the last request to it. */
  public Duration keepAlive() {
    return saved.keepAlive();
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
    splitting.renew(contents().tables());
  }

  /**
   * Cuts the statement again, with the same {@code now()}, from its tables as they are now. The
   * caller closes both sets.
   */
  public Splits onNewerSnapshot() {
    SavedSplits newer = splitting.cut(saved.division(), keepAlive(), saved.statement().now()).saved;
    SavedStatement statement = newer.statement().withGeneratedNamesOf(saved.statement());
    return new Splits(
        splitting,
        new SavedSplits(statement, newer.division(), newer.keepAlive(), newer.contents()));
  }

  /** The whole set as one line of ASCII, from which {@link Relation#resumeSplits} restores it. */
  public String encode() {
    return saved.encode();
  }

  /** Closes the points in time, wherever splits still run. It does not throw. */
  @Override
  public void close() {
    if (saved.contents() != null) {
      splitting.release(contents().tables());
    }
  }

  @Override
  public String toString() {
    return splits.size() + " splits, by " + saved.division();
  }

  private SavedSplits.Contents contents() {
    SavedSplits.Contents contents = saved.contents();
    if (contents == null) {
      throw new FlatQLException(
          FlatQLException.Code.SNAPSHOT_EXPIRED,
          "Another version of FlatQL took the splits' snapshot. Split the statement again");
    }
    return contents;
  }
}
