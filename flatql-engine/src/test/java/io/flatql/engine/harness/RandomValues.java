package io.flatql.engine.harness;

import io.flatql.planner.collect.Items;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Values of any type, with the edge cases that break keys and encodings well represented. */
public final class RandomValues {
  /** A type for each way in which values are held. */
  public static final List<SqlType> TYPES =
      Items.concat(
          List.of(ScalarType.values()),
          List.of(
              new DecimalType(9, 2),
              new DecimalType(38, 4),
              new ListType(ScalarType.INTEGER),
              new ListType(new ListType(ScalarType.VARCHAR)),
              new StructType(
                  List.of(
                      new StructType.Field("number", ScalarType.DOUBLE),
                      new StructType.Field("words", new ListType(ScalarType.VARCHAR))))));

  private static final List<String> PREFIXES =
      List.of("", "a", "a\0", "é", "😀", "1234567", "12345678", "long ".repeat(30));
  private static final List<Double> DOUBLES =
      List.of(0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -1.5);
  private static final List<Long> LONGS = List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE);

  private RandomValues() {}

  public static Object of(SqlType type, Random random) {
    if (type instanceof ListType list) {
      return Stream.generate(() -> orNull(list.element(), random))
          .limit(random.nextInt(4))
          .toList();
    }
    if (type instanceof StructType struct) {
      Map<String, Object> members = new LinkedHashMap<>();
      struct.fields().forEach(field -> members.put(field.name(), orNull(field.type(), random)));
      return members;
    }
    if (type instanceof DecimalType decimal) {
      BigInteger unscaled = new BigInteger(1 + random.nextInt(3 * decimal.precision()), random);
      return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), decimal.scale());
    }
    return scalar((ScalarType) type, random);
  }

  private static Object scalar(ScalarType type, Random random) {
    boolean isEdge = random.nextInt(4) == 0;
    return switch (type) {
      case NULL -> null;
      case BOOLEAN -> random.nextBoolean();
      case TINYINT, SMALLINT, INTEGER -> random.nextInt(-20, 20);
      case BIGINT -> isEdge ? pick(LONGS, random) : random.nextLong() >> random.nextInt(Long.SIZE);
      case FLOAT -> (float) (isEdge ? pick(DOUBLES, random) : random.nextGaussian());
      case DOUBLE -> isEdge ? pick(DOUBLES, random) : random.nextGaussian();
      case VARCHAR -> pick(PREFIXES, random) + (isEdge ? "" : random.nextInt(1000));
      case JSON -> "[" + random.nextInt(100) + "]";
      case IP ->
          (isEdge
                  ? new IpAddress(random.nextLong(), random.nextLong())
                  : IpAddress.of("10.0.0." + random.nextInt(256)))
              .toString();
      case DATE -> LocalDate.ofEpochDay(random.nextInt(-1000, 30_000));
      case TIMESTAMP, TIMESTAMP_NS, WALL_CLOCK ->
          EpochUnits.toInstant(random.nextLong() >> 10, type);
      case TIME -> LocalTime.ofSecondOfDay(random.nextInt(86_400));
      case BLOB -> "\\xFF" + random.nextInt(9);
      case INTERVAL ->
          new IntervalValue(
              random.nextInt(-1, 2),
              30 * random.nextInt(-1, 2) + random.nextInt(2),
              random.nextInt(-2, 3) * IntervalValue.MICROS_PER_DAY / 2);
    };
  }

  private static Object orNull(SqlType type, Random random) {
    return random.nextInt(6) == 0 ? null : of(type, random);
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
