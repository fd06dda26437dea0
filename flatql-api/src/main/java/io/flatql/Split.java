package io.flatql;

import io.flatql.engine.split.SplitShare;
import io.flatql.internal.split.SavedSplit;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A part of a statement that {@link FlatQL#from(Split)} can run in any JVM that has this version of
 * FlatQL and a client of the same cluster, as often as need be, while its {@link Splits} are open.
 * It holds the statement, its parameters, {@code now()}, the tables' schemas and the ids of their
 * points in time, but no address and no credentials. It is immutable.
 *
 * <pre>{@code
 * String message = split.encode();
 *
 * // In a worker:
 * try (RowStream rows = flatql.from(Split.decode(message)).stream()) {
 *   rows.forEach(System.out::println);
 * }
 * }</pre>
 */
public final class Split implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient SavedSplit saved;

  /** What Java serialisation writes in place of a split. */
  private record Encoded(String text) implements Serializable {
    private Object readResolve() {
      return decode(text);
    }
  }

  Split(SavedSplit saved) {
    this.saved = saved;
  }

  /**
   * The split that {@link #encode} wrote.
   *
   * @throws FlatQLException with {@code INVALID_PARAMETER}, if the text is not such a split
   */
  public static Split decode(String text) {
    return new Split(Failures.translate(() -> SavedSplit.decode(text)));
  }

  /** The split as one line of URL-safe ASCII, for a queue, a file or a command line. */
  public String encode() {
    return saved.encode();
  }

  /** Its position among the statement's splits, from 0. */
  public int number() {
    return saved.number();
  }

  /** The first instant of its interval. A part has none, nor has the split of NULL times. */
  public Optional<Instant> start() {
    return saved.share() instanceof SplitShare.Period period
        ? Optional.of(period.start())
        : Optional.empty();
  }

  /** The first instant after its interval, if it has one. */
  public Optional<Instant> end() {
    return saved.share() instanceof SplitShare.Period period
        ? Optional.of(period.end())
        : Optional.empty();
  }

  /** The statement's columns, which are those of every split. */
  public List<Column> columns() {
    return ResultColumns.describe(saved.statement().columns());
  }

  SavedSplit saved() {
    return saved;
  }

  @Override
  public String toString() {
    if (saved.share() instanceof SplitShare.Period period) {
      return "split %d, %s from %s".formatted(number(), period.column(), period.start());
    }
    return "split "
        + number()
        + (saved.share() instanceof SplitShare.Timeless rest ? ", " + rest.column() + " NULL" : "");
  }

  private Object writeReplace() {
    return new Encoded(encode());
  }
}
