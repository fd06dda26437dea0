package io.flatql.engine.source;

/** The most rows that the consumer of a read takes. A source may give more, but never needs to. */
public record Demand(long rows) {
  public static final Demand ALL = new Demand(Long.MAX_VALUE);

  public static Demand atMost(long rows) {
    return new Demand(rows);
  }

  public boolean isAll() {
    return rows == Long.MAX_VALUE;
  }
}
