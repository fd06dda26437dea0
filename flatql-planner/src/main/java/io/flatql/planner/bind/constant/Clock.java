package io.flatql.planner.bind.constant;

import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.type.ScalarType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.Set;

/** The functions that tell the time, which stands still for a statement. */
public final class Clock {
  private static final Set<String> KEYWORDS =
      Set.of("current_timestamp", "current_date", "localtimestamp", "current_time", "localtime");

  private static final int NANO_DIGITS = 9;

  private Clock() {}

  /** Whether the function may be written without parentheses. */
  public static boolean isKeyword(String name) {
    return KEYWORDS.contains(Identifiers.folded(name));
  }

  /** The instant with so many digits after the second, as in {@code current_timestamp(3)}. */
  public static Instant truncate(Instant now, int digits) {
    return now.minusNanos(
        now.getLong(ChronoField.NANO_OF_SECOND) % (long) Math.pow(10, NANO_DIGITS - digits));
  }

  public static Optional<Expr> read(String function, Instant now) {
    return switch (function) {
      case "now", "current_timestamp", "get_current_timestamp", "transaction_timestamp" ->
          Optional.of(new Literal(now, ScalarType.TIMESTAMP));
      case "localtimestamp", "current_localtimestamp" ->
          Optional.of(new Literal(now, ScalarType.WALL_CLOCK));
      case "current_time", "localtime", "curtime", "get_current_time", "current_localtime" ->
          Optional.of(new Literal(LocalTime.ofInstant(now, ZoneOffset.UTC), ScalarType.TIME));
      case "today", "curdate", "current_date" ->
          Optional.of(new Literal(LocalDate.ofInstant(now, ZoneOffset.UTC), ScalarType.DATE));
      default -> Optional.empty();
    };
  }
}
