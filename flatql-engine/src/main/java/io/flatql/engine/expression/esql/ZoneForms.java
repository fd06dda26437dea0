package io.flatql.engine.expression.esql;

import static io.flatql.engine.expression.esql.EsqlValues.require;
import static io.flatql.planner.esql.EsqlExpr.constant;

import io.flatql.engine.data.time.Zones;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.type.ScalarType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * The ES|QL form of AT TIME ZONE. ES|QL knows no zones, so the zone's present rules are spelt out
 * as arithmetic. A time from before those rules makes ES|QL warn.
 */
public final class ZoneForms {
  public static final EsqlForm WALL_CLOCK = ZoneForms::wallClock;

  private ZoneForms() {}

  private static EsqlExpr wallClock(Call call, IntFunction<EsqlExpr> arguments) {
    ZoneId zone = Zones.find(EsqlValues.argument(call, 0, String.class));
    if (zone == null || call.arguments().get(1).type() != ScalarType.TIMESTAMP) {
      throw UntranslatableException.of(call);
    }
    ZoneRules rules = zone.getRules();
    EsqlExpr time = arguments.apply(1);
    if (rules.getTransitions().isEmpty()) {
      return time.plus(constant(milliseconds(rules.getOffset(Instant.EPOCH))));
    }
    Instant start = startOfRules(rules);
    List<ZoneOffsetTransitionRule> yearly = rules.getTransitionRules();
    require(start.isBefore(Instant.now()) && (yearly.isEmpty() || yearly.size() == 2), call);
    EsqlExpr checked = TimeForms.notBefore(time, start);
    if (yearly.isEmpty()) {
      return checked.plus(constant(milliseconds(rules.getOffset(start))));
    }
    long before = milliseconds(yearly.get(0).getOffsetBefore());
    long change = milliseconds(yearly.get(0).getOffsetAfter()) - before;
    EsqlExpr isChanged = changes(time, yearly.get(0)).minus(changes(time, yearly.get(1)));
    return checked.plus(constant(before)).plus(isChanged.times(constant(change)));
  }

  /** The moment from which the clocks have changed by the yearly rules alone, or not at all. */
  private static Instant startOfRules(ZoneRules rules) {
    List<ZoneOffsetTransitionRule> yearly = rules.getTransitionRules();
    ZoneOffsetTransition last = rules.getTransitions().get(rules.getTransitions().size() - 1);
    if (yearly.isEmpty()) {
      return last.getInstant();
    }
    int year = last.getDateTimeAfter().getYear() + 2;
    Instant start = yearly.get(0).createTransition(year).getInstant();
    for (int i = year * yearly.size() - 1; ; i--) {
      ZoneOffsetTransition expected =
          yearly.get(i % yearly.size()).createTransition(i / yearly.size());
      if (!expected.equals(rules.previousTransition(start))) {
        return start;
      }
      start = expected.getInstant();
    }
  }

  /**
   * In how many years a rule has changed the clocks, such as "the first Sunday from March 25". It
   * has done so in a year once the latest Sunday, less 24 days, lies in March.
   */
  private static EsqlExpr changes(EsqlExpr time, ZoneOffsetTransitionRule rule) {
    require(rule.getDayOfWeek() != null && rule.getDayOfMonthIndicator() > 0, rule);
    int year = LocalDate.EPOCH.getYear();
    long day =
        LocalDate.of(year, rule.getMonth(), rule.getDayOfMonthIndicator())
                .with(TemporalAdjusters.nextOrSame(rule.getDayOfWeek()))
                .toEpochDay()
            * TimeForms.DAY;
    long moment = rule.createTransition(year).getInstant().toEpochMilli();
    long back = moment - day + (rule.getDayOfMonthIndicator() - 1) * TimeForms.DAY;
    EsqlExpr latest = TimeForms.bucket(time, TimeForms.WEEK, moment).minus(constant(back));
    return TimeForms.extract("proleptic_month", latest)
        .minus(constant(rule.getMonth().getValue() - 1))
        .dividedBy(constant(12));
  }

  private static long milliseconds(ZoneOffset offset) {
    return TimeUnit.SECONDS.toMillis(offset.getTotalSeconds());
  }
}
