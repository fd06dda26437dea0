package io.flatql;

import io.flatql.engine.data.time.IntervalText;
import io.flatql.engine.split.ByInterval;
import io.flatql.engine.split.IntoParts;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.TimeGrid;
import java.time.Duration;

/**
 * How to cut a statement into {@link Splits}. It is an immutable value.
 *
 * <pre>{@code
 * SplitBy days = SplitBy.interval("placed", "1 day").keepAlive(Duration.ofHours(6));
 * SplitBy eighths = SplitBy.parts(8);
 * }</pre>
 */
public final class SplitBy {
  private static final Duration DEFAULT_KEEP_ALIVE = Duration.ofHours(1);

  private final SplitScheme division;
  private final Duration keepAlive;

  private SplitBy(SplitScheme division, Duration keepAlive) {
    this.division = division;
    this.keepAlive = keepAlive;
  }

  /**
   * One split for each interval in which a table has rows, and one for its rows without a time.
   * Intervals are in UTC, and start where {@code time_bucket} starts them: weeks on Mondays.
   *
   * @param column a TIMESTAMP column of a table, as the result names it or as {@code alias.column}.
   *     The statement need not select it
   * @param width as SQL spells an interval, such as {@code "6 hours"} or {@code "1 month"}
   */
  public static SplitBy interval(String column, String width) {
    return new SplitBy(
        Failures.translate(() -> new ByInterval(column, new TimeGrid(IntervalText.parse(width)))),
        DEFAULT_KEEP_ALIVE);
  }

  /**
   * At most this many splits, each with about as many rows of the largest table that can be cut.
   * Every query can be made one part.
   */
  public static SplitBy parts(int count) {
    return new SplitBy(Failures.translate(() -> new IntoParts(count)), DEFAULT_KEEP_ALIVE);
  }

  /**
   * How long the cluster keeps a table's point in time after the last request to it: by default an
   * hour. It must outlast the longest split, and any pause between splits.
   */
  public SplitBy keepAlive(Duration time) {
    return new SplitBy(division, RunSettings.positive("keepAlive", time));
  }

  Duration keepAlive() {
    return keepAlive;
  }

  SplitScheme division() {
    return division;
  }

  @Override
  public String toString() {
    return division.toString();
  }
}
