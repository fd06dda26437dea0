package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.Interval;
import io.flatql.planner.type.ScalarType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a histogram whose buckets an expression of a date cannot tell apart inside. */
final class DateBuckets {
  private static final long MICROS_PER_MILLI = 1_000;

  /** Where {@code time_bucket} counts from: 2000-01-03. */
  private static final long ORIGIN_MILLIS = 946_857_600_000L;

  private static final Map<String, String> INTERVAL_OF_PART = intervalsOfParts();

  private DateBuckets() {}

  /** The interval option of a {@code date_histogram} on the one column that the key reads. */
  static Optional<ObjectNode> interval(Expr key) {
    if (key instanceof Cast cast && cast.type() == ScalarType.DATE && isColumn(cast.operand())) {
      return Optional.of(calendar("day"));
    }
    if (key instanceof Call call
        && call.arguments().size() == 2
        && call.arguments().get(0) instanceof Literal first
        && isColumn(call.arguments().get(1))) {
      if (call.is(BuiltIn.DATE_TRUNC) || call.is(BuiltIn.DATE_PART)) {
        return Optional.ofNullable(INTERVAL_OF_PART.get(String.valueOf(first.value())))
            .map(DateBuckets::calendar);
      }
      if (call.is(BuiltIn.TIME_BUCKET) && first.value() instanceof Interval width) {
        return fixed(width);
      }
    }
    // A function of such a key is as coarse, or coarser.
    List<Expr> variable =
        key.children().stream().filter(child -> !Exprs.symbols(child).isEmpty()).toList();
    return variable.size() == 1 ? interval(variable.get(0)) : Optional.empty();
  }

  private static boolean isColumn(Expr expr) {
    return expr.type().isTimestamp()
        && (expr instanceof Symbol || expr instanceof Cast cast && isColumn(cast.operand()));
  }

  private static Optional<ObjectNode> fixed(Interval width) {
    if (width.months() != 0) {
      return Optional.of(calendar("month"));
    }
    long micros = width.days() * Interval.MICROS_PER_DAY + width.micros();
    if (micros <= 0 || micros % MICROS_PER_MILLI != 0) {
      return Optional.empty();
    }
    long millis = micros / MICROS_PER_MILLI;
    ObjectNode interval = Dsl.object().put("fixed_interval", millis + "ms");
    return Optional.of(
        ORIGIN_MILLIS % millis == 0
            ? interval
            : interval.put("offset", ORIGIN_MILLIS % millis + "ms"));
  }

  private static ObjectNode calendar(String unit) {
    return unit.equals("second")
        ? Dsl.object().put("fixed_interval", "1s")
        : Dsl.object().put("calendar_interval", unit);
  }

  private static Map<String, String> intervalsOfParts() {
    Map<String, String> intervals = new HashMap<>();
    List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second")
        .forEach(part -> intervals.put(part, part));
    List.of("decade", "century", "millennium").forEach(part -> intervals.put(part, "year"));
    List.of("dow", "isodow", "doy", "isoyear", "yearweek")
        .forEach(part -> intervals.put(part, "day"));
    return Map.copyOf(intervals);
  }
}
