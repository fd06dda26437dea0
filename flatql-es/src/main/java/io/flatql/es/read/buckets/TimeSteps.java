package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.Intervals;
import io.flatql.engine.data.time.Zones;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Intervals of a time column within each of which an expression has one value.
 *
 * @param zone whose wall clock the grid follows
 * @param needsProof whether each bucket must be checked afterwards. The cluster may have other
 *     rules for a zone than this JVM, and arithmetic on an epoch may round.
 */
record TimeSteps(Symbol column, Grid grid, ZoneId zone, boolean needsProof) {
  private static final long MICROS_PER_MILLI = 1_000;
  private static final long SECOND = 1_000;
  private static final long DAY = 86_400 * SECOND;

  /** Where {@code time_bucket} counts from: Monday, 2000-01-03. */
  private static final long ORIGIN = 946_857_600_000L;

  private static final Grid DAYS = Grid.fixed(DAY, 0);
  private static final Grid WEEKS = Grid.fixed(7 * DAY, ORIGIN);
  private static final Pattern SPECIFIER = Pattern.compile("%-?(.)");

  /**
   * Months, quarters or years; or, with no months, intervals of one width.
   *
   * @param width in milliseconds
   * @param offset where one interval starts
   */
  record Grid(long months, long width, long offset) {
    static Grid ofMonths(long months) {
      return new Grid(gcd(months, months % 12 == 0 ? 12 : 3), DAY, 0);
    }

    static Grid fixed(long width, long start) {
      return new Grid(0, width, Math.floorMod(start, width));
    }

    /** The coarsest grid that has the boundaries of both. */
    Grid meet(Grid other) {
      return months > 0 && other.months > 0
          ? ofMonths(gcd(months, other.months))
          : fixed(gcd(gcd(width, other.width), offset - other.offset), offset);
    }

    /** The grid of a time, if this is the grid of that time plus an interval. */
    Optional<Grid> before(IntervalValue shift) {
      if (shift.micros() % MICROS_PER_MILLI != 0) {
        return Optional.empty();
      }
      long millis = millis(shift);
      if (months > 0 && millis == 0) {
        return Optional.of(ofMonths(gcd(months, shift.months())));
      }
      Grid moved = fixed(width, offset - millis);
      return Optional.of(shift.months() == 0 ? moved : moved.meet(DAYS));
    }

    private static long gcd(long first, long second) {
      return BigInteger.valueOf(first).gcd(BigInteger.valueOf(second)).longValue();
    }
  }

  /** The steps of a call or cast that cuts a time to a unit, or takes a part of it. */
  static Optional<TimeSteps> of(Expr step) {
    if (step instanceof Cast cast && cast.type() == ScalarType.DATE) {
      return under(cast.operand(), DAYS);
    }
    Optional<HistogramSteps> numbers = HistogramSteps.of(step);
    if (numbers.isPresent()) {
      return ofEpoch(numbers.get());
    }
    if (!(step instanceof Call call) || call.arguments().isEmpty()) {
      return Optional.empty();
    }
    List<Expr> arguments = call.arguments();
    Expr first = arguments.get(0);
    Expr last = arguments.get(arguments.size() - 1);
    return switch (call.handle().builtIn()) {
      case DATE_TRUNC, DATE_PART ->
          text(first).flatMap(TimeSteps::ofPart).flatMap(grid -> under(last, grid));
      case DAYNAME -> under(first, DAYS);
      case MONTHNAME, LAST_DAY -> under(first, Grid.ofMonths(1));
      case STRFTIME -> {
        boolean timeIsFirst = first.type() != ScalarType.VARCHAR;
        yield text(timeIsFirst ? last : first)
            .flatMap(TimeSteps::ofFormat)
            .flatMap(grid -> under(timeIsFirst ? first : last, grid));
      }
      case TIME_BUCKET -> ofTimeBucket(arguments);
      default -> Optional.empty();
    };
  }

  /** The steps at which either of the two steps. */
  TimeSteps meet(TimeSteps other) {
    boolean proves = needsProof || other.needsProof;
    return zone.equals(other.zone)
        ? new TimeSteps(column, grid.meet(other.grid), zone, proves)
        : new TimeSteps(column, inUtc().meet(other.inUtc()), ZoneOffset.UTC, proves);
  }

  /** The options of a date histogram. */
  ObjectNode interval() {
    boolean isUtc = zone.equals(ZoneOffset.UTC);
    ObjectNode interval = Dsl.object();
    if (grid.months() > 0) {
      interval.put(
          "calendar_interval", grid.months() == 1 ? "1M" : grid.months() == 3 ? "1q" : "1y");
    } else if (!isUtc && grid.meet(DAYS).equals(DAYS)) {
      interval.put("calendar_interval", grid.meet(WEEKS).equals(WEEKS) ? "1w" : "1d");
    } else {
      Grid fixed = inUtc();
      interval.put("fixed_interval", fixed.width() + "ms");
      return fixed.offset() == 0 ? interval : interval.put("offset", fixed.offset() + "ms");
    }
    return isUtc ? interval : interval.put("time_zone", zone.getId());
  }

  /** A grid that fits the zone's offsets in the last and the next half year. */
  private Grid inUtc() {
    if (zone.equals(ZoneOffset.UTC)) {
      return grid;
    }
    return Stream.of(-180, -90, 0, 90)
        .map(days -> zone.getRules().getOffset(Instant.now().plus(Duration.ofDays(days))))
        .map(offset -> Grid.fixed(grid.width(), grid.offset() - offset.getTotalSeconds() * SECOND))
        .reduce(Grid::meet)
        .orElseThrow();
  }

  /** Follows a time down to its column, given the grid that matters for the time itself. */
  private static Optional<TimeSteps> under(Expr time, Grid grid) {
    if (!time.type().isTimestamp()) {
      return Optional.empty();
    }
    if (time instanceof Symbol column) {
      return Optional.of(new TimeSteps(column, grid, ZoneOffset.UTC, false));
    }
    if (time instanceof Cast cast) {
      return under(cast.operand(), grid);
    }
    if (!(time instanceof Call call) || call.arguments().size() != 2) {
      return Optional.empty();
    }
    Expr first = call.arguments().get(0);
    Expr second = call.arguments().get(1);
    if (call.is(BuiltIn.TIMEZONE) && call.type() == ScalarType.WALL_CLOCK) {
      return text(first).flatMap(zone -> inZone(second, grid, zone));
    }
    if (call.is(BuiltIn.PLUS) && interval(first).isPresent()) {
      return interval(first).flatMap(grid::before).flatMap(moved -> under(second, moved));
    }
    if (call.is(BuiltIn.PLUS) || call.is(BuiltIn.MINUS)) {
      return interval(second)
          .map(shift -> call.is(BuiltIn.PLUS) ? shift : Intervals.negate(shift))
          .flatMap(grid::before)
          .flatMap(moved -> under(first, moved));
    }
    return Optional.empty();
  }

  /** A time that is shifted before it meets the zone would change its offset at other moments. */
  private static Optional<TimeSteps> inZone(Expr time, Grid grid, String name) {
    ZoneId zone;
    try {
      zone = Zones.named(name).normalized();
    } catch (QueryException unknownZone) {
      return Optional.empty();
    }
    return under(time, grid)
        .filter(steps -> !Exprs.contains(time, Call.class::isInstance))
        .map(steps -> new TimeSteps(steps.column(), grid, zone, !zone.equals(ZoneOffset.UTC)));
  }

  private static Optional<TimeSteps> ofEpoch(HistogramSteps steps) {
    if (!(steps.operand() instanceof Call epoch)) {
      return Optional.empty();
    }
    long unit = epoch.is(BuiltIn.EPOCH_MS) ? 1 : SECOND;
    double width = steps.width() * (double) unit;
    if (width < 1 || width != Math.rint(width) || width > (double) Integer.MAX_VALUE * SECOND) {
      return Optional.empty();
    }
    double edge = steps.start() * (double) unit;
    long start = Math.round(edge) + (steps.includesEnd() ? 1 : 0);
    return under(HistogramSteps.timeOf(epoch), Grid.fixed((long) width, start))
        // The check of a bucket sees only whole milliseconds.
        .filter(found -> found.column().type() != ScalarType.TIMESTAMP_NS || edge == (double) start)
        .map(found -> new TimeSteps(found.column(), found.grid(), found.zone(), true));
  }

  private static Optional<TimeSteps> ofTimeBucket(List<Expr> arguments) {
    IntervalValue width = interval(arguments.get(0)).orElse(null);
    if (width == null
        || width.micros() % MICROS_PER_MILLI != 0
        || (width.months() <= 0 && millis(width) <= 0)) {
      return Optional.empty();
    }
    Expr time = arguments.get(1);
    Grid grid =
        width.months() > 0 ? Grid.ofMonths(width.months()) : Grid.fixed(millis(width), ORIGIN);
    if (arguments.size() == 2) {
      return under(time, grid);
    }
    Object third = arguments.get(2) instanceof Literal literal ? literal.value() : null;
    if (third instanceof IntervalValue offset) {
      return grid.before(Intervals.negate(offset)).flatMap(moved -> under(time, moved));
    }
    if (third instanceof Instant origin && origin.equals(origin.truncatedTo(ChronoUnit.MILLIS))) {
      return under(
          time,
          width.months() > 0 ? Grid.ofMonths(1) : Grid.fixed(millis(width), origin.toEpochMilli()));
    }
    return third instanceof String zone ? inZone(time, grid, zone) : Optional.empty();
  }

  private static Optional<Grid> ofPart(String name) {
    DatePart part = DatePart.find(name);
    if (part == null || part.isFractional()) {
      return Optional.empty();
    }
    return switch (part) {
      case MILLENNIUM, CENTURY, DECADE, YEAR, QUARTER, MONTH ->
          Optional.of(Grid.ofMonths(part.length().months()));
      case WEEK, YEARWEEK, ISOYEAR -> Optional.of(WEEKS);
      case DAY, DOW, ISODOW, DOY, HOUR, MINUTE, SECOND ->
          Optional.of(Grid.fixed(millis(part.length()), 0));
      default -> Optional.empty();
    };
  }

  private static Optional<Grid> ofFormat(String format) {
    Optional<Grid> grid = Optional.of(Grid.ofMonths(12));
    for (MatchResult specifier : SPECIFIER.matcher(format).results().toList()) {
      String unit =
          switch (specifier.group(1)) {
            case "Y", "y", "%" -> "year";
            case "m", "b", "h", "B" -> "month";
            case "G", "V" -> "week";
            case "d", "j", "a", "A", "w", "u", "U", "W", "x" -> "day";
            case "H", "I", "p" -> "hour";
            case "M" -> "minute";
            case "S", "X", "T", "c" -> "second";
            default -> "microsecond";
          };
      grid = grid.flatMap(coarser -> ofPart(unit).map(coarser::meet));
    }
    return grid;
  }

  private static long millis(IntervalValue interval) {
    return interval.days() * DAY + interval.micros() / MICROS_PER_MILLI;
  }

  private static Optional<String> text(Expr value) {
    return value instanceof Literal literal && literal.value() instanceof String text
        ? Optional.of(text)
        : Optional.empty();
  }

  private static Optional<IntervalValue> interval(Expr value) {
    return value instanceof Literal literal && literal.value() instanceof IntervalValue interval
        ? Optional.of(interval)
        : Optional.empty();
  }
}
