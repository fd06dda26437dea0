package io.flatql.engine.source;

import io.flatql.engine.data.context.ExecutionOptions;

/**
 * What fetching costs. Every choice between ways of fetching compares these costs, in the engine
 * and in the sources. The unit is the time that one narrow row takes to fetch.
 *
 * @param pageRows about how many rows one request returns. The fixed costs are shares of it, so a
 *     test with tiny pages meets every choice on tiny tables.
 */
public record CostModel(long pageRows) {
  private static final double REQUESTS_PER_PAGE = 16;
  private static final double ROUND_TRIPS_PER_PAGE = 8;
  private static final double BYTES_PER_ROW = 200;
  private static final double ROWS_PER_KEY = 0.5;
  private static final double ROWS_PER_GROUP = 2;

  /** Estimates are rough, so a cleverer plan must cost less than this share of the plain one. */
  private static final double MARGIN = 0.7;

  private static final long FEWEST_SMALL_ROWS = 16;
  private static final long PAGES_PER_LARGE_READ = 8;

  public static CostModel of(ExecutionOptions options) {
    return new CostModel(options.pageRows());
  }

  /** Sending requests that run side by side. */
  public double requests(double count) {
    return count * pageRows / REQUESTS_PER_PAGE;
  }

  /** Waiting for one reply after another, without the cost of the requests. */
  public double roundTrips(double count) {
    return count * pageRows / ROUND_TRIPS_PER_PAGE;
  }

  /** Moving bytes beyond those of a narrow row. */
  public double bytes(double count) {
    return count / BYTES_PER_ROW;
  }

  /** Fetching narrow rows, with the requests that they take. */
  public double rows(double count) {
    return count + requests(Math.max(1, Math.ceil(count / pageRows)));
  }

  /** Fetching groups, each of which the source builds, merges and writes. */
  public double groups(double count) {
    return rows(count * ROWS_PER_GROUP);
  }

  /** Sending join keys, and the source's looking each one up. */
  public double keys(double count) {
    return count * ROWS_PER_KEY;
  }

  /** Whether the first cost is lower by more than estimates are likely to err. */
  public boolean isClearlyLower(double cost, double plainCost) {
    return cost < MARGIN * plainCost;
  }

  /** Whether a cost is too low to be worth a request that might avoid it. */
  public boolean isNegligible(double cost) {
    return cost <= requests(1) / 16;
  }

  /** The most rows that cost less to fetch than a round trip to count or narrow them does. */
  public long smallRows() {
    return Math.max(FEWEST_SMALL_ROWS, (long) roundTrips(1));
  }

  /** The rows above which a read is worth a few extra requests that may avoid it. */
  public long largeRows() {
    return PAGES_PER_LARGE_READ * pageRows;
  }
}
