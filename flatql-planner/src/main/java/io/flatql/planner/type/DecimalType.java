package io.flatql.planner.type;

/** An exact number of {@code precision} digits, {@code scale} of them after the point. */
public record DecimalType(int precision, int scale) implements SqlType {
  public static final int MAX_PRECISION = 38;

  /** The most digits that always fit a long. */
  public static final int MAX_LONG_PRECISION = 18;

  /** The type of a sum of integers, and of an integer literal beyond BIGINT. */
  public static final DecimalType HUGE_INTEGER = new DecimalType(MAX_PRECISION, 0);

  public boolean fitsLong() {
    return precision <= MAX_LONG_PRECISION;
  }

  @Override
  public String toString() {
    return "DECIMAL(" + precision + "," + scale + ")";
  }
}
