package io.flatql.engine.source;

/**
 * How much of a read its consumer expects to take. A source fetches that many rows first, and more,
 * in growing pages, only when asked.
 *
 * @param isLimit whether the consumer is certain to take no more
 */
public record Demand(long rows, boolean isLimit) {
  public static final Demand ALL = new Demand(Long.MAX_VALUE, true);

  public static Demand atMost(long rows) {
    return new Demand(rows, true);
  }

  public static Demand about(long rows) {
    return new Demand(rows, false);
  }

  public boolean isAll() {
    return rows == Long.MAX_VALUE;
  }
}
