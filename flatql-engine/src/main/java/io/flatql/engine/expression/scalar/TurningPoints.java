package io.flatql.engine.expression.scalar;

import io.flatql.engine.data.time.Zones;
import io.flatql.planner.expression.Expr;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;

/** Where a piecewise monotone function may have its least or greatest result within a range. */
@FunctionalInterface
interface TurningPoints {
  /**
   * No change of clocks or shift by months sets a time back this far, so only turning points this
   * near to an end of a range can give a result beyond that end's.
   */
  Duration LONGEST_SETBACK = Duration.ofDays(4);

  List<Object> between(List<Expr> arguments, Object low, Object high);

  static List<Object> zero(List<Expr> arguments, Object low, Object high) {
    Object zero = low instanceof BigDecimal decimal ? BigDecimal.ZERO.setScale(decimal.scale()) : 0;
    return List.of(zero);
  }

  /** January 30 at noon and January 31 at dawn change places when a month is added. */
  static List<Object> midnights(List<Expr> arguments, Object low, Object high) {
    List<Object> points = new ArrayList<>();
    for (int days = 0; days <= LONGEST_SETBACK.toDays(); days++) {
      Duration distance = Duration.ofDays(days);
      addSides(((Instant) low).plus(distance).truncatedTo(ChronoUnit.DAYS), points);
      addSides(((Instant) high).minus(distance).truncatedTo(ChronoUnit.DAYS), points);
    }
    return points;
  }

  /** The changes of clocks in the zone that an argument names, as instants and as wall times. */
  static TurningPoints clockChanges(int zoneAt) {
    return (arguments, low, high) -> {
      ZoneRules rules =
          Zones.named(String.valueOf(FunctionGroup.constant(arguments, zoneAt))).getRules();
      List<Object> points = new ArrayList<>();
      for (Instant end : List.of((Instant) low, (Instant) high)) {
        Instant last = end.plus(LONGEST_SETBACK);
        for (ZoneOffsetTransition change = rules.nextTransition(end.minus(LONGEST_SETBACK));
            change != null && change.getInstant().isBefore(last);
            change = rules.nextTransition(change.getInstant())) {
          addSides(change.getInstant(), points);
          addSides(change.getDateTimeBefore().toInstant(ZoneOffset.UTC), points);
          addSides(change.getDateTimeAfter().toInstant(ZoneOffset.UTC), points);
        }
      }
      return points;
    };
  }

  /** The first time after a jump, and the last before it in either precision. */
  private static void addSides(Instant jump, List<Object> points) {
    points.addAll(List.of(jump, jump.minusNanos(1), jump.minus(1, ChronoUnit.MICROS)));
  }
}
