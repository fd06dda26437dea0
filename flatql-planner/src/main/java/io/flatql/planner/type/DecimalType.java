package io.flatql.planner.type;

/** An exact number of {@code precision} digits, {@code scale} of them after the point. */
public record DecimalType(int precision, int scale) implements SqlType {
  public static final int MAX_PRECISION = 38;

  /** The most digits that always fit a long. */
  public static final int MAX_LONG_PRECISION = 18;

  /** The type of a sum of integers, and of an integer literal beyond BIGINT. */
  public static final DecimalType HUGE_INTEGER = new DecimalType(MAX_PRECISION, 0);

  /** The decimal that holds every value of an integer or decimal type. */
  public static DecimalType holding(SqlType type) {
    if (type instanceof DecimalType decimal) {
      return decimal;
    }
    int digits =
        switch ((ScalarType) type) {
          case TINYINT -> 3;
          case SMALLINT -> 5;
          case INTEGER -> 10;
          case BIGINT -> 19;
          default -> 1;
        };
    return new DecimalType(digits, 0);
  }

  /** How many digits there may be before the point. */
  public int wholeDigits() {
    return precision - scale;
  }

  public boolean fitsLong() {
    return precision <= MAX_LONG_PRECISION;
  }

  @Override
  public String toString() {
    return "DECIMAL(" + precision + "," + scale + ")";
  }
}
