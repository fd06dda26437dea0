package io.flatql.engine.expression.kernel;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;

/** The values that a type held in a long can take. */
public record LongRange(long least, long greatest) {
  private static final LongRange ALL = new LongRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public static LongRange of(SqlType type) {
    if (type instanceof DecimalType decimal) {
      long greatest = Decimals.powerOfTen(decimal.precision()) - 1;
      return new LongRange(-greatest, greatest);
    }
    return switch ((ScalarType) type) {
      case TINYINT -> new LongRange(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT -> new LongRange(Short.MIN_VALUE, Short.MAX_VALUE);
      case INTEGER -> new LongRange(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case DATE -> new LongRange(1 - Integer.MAX_VALUE, Integer.MAX_VALUE - 1);
      default -> ALL;
    };
  }

  public boolean contains(long value) {
    return value >= least && value <= greatest;
  }
}
