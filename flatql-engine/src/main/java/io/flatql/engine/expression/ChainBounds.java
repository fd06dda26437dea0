package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the results of a {@link MonotoneChain} over a range of its column. It computes each
 * function at the ends of the range and at its turning points, so the bounds round as rows do.
 */
public final class ChainBounds {
  /** What is known of the results over a range. */
  public sealed interface Results {}

  /** Every result lies between the two values. */
  public record Between(Object least, Object greatest) implements Results {}

  /** The chain fails, or keeps no order, for some of the range. */
  public enum Failure implements Results {
    IN_PART,
    /** Most likely for all of it: it fails at both ends, which lie on one side of zero. */
    THROUGHOUT
  }

  private record Link(Expr function, SqlType input, Evaluator evaluator) {}

  private static final Instant YEAR_1000 = Instant.parse("1000-01-01T00:00:00Z");
  private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");

  private final List<Link> links = new ArrayList<>();

  public ChainBounds(MonotoneChain chain) {
    Expr previous = chain.column();
    for (Expr function : chain.links()) {
      Symbol input = new Symbol("input", previous.type());
      Expr alone = Exprs.replace(function, Map.of(previous, input));
      links.add(new Link(alone, input.type(), Evaluator.compile(alone, List.of(input))));
      previous = function;
    }
  }

  /** The results for the column's values from {@code low} to {@code high}. */
  public Results over(Object low, Object high) {
    Between range = new Between(low, high);
    for (Link link : links) {
      Vector results = tryEvaluate(link, points(link, range));
      if (results == null) {
        boolean throughout =
            sign(range.least()) == sign(range.greatest())
                && tryEvaluate(link, List.of(range.least())) == null
                && tryEvaluate(link, List.of(range.greatest())) == null;
        return throughout ? Failure.THROUGHOUT : Failure.IN_PART;
      }
      range = extremes(results);
    }
    return range;
  }

  private static List<Object> points(Link link, Between range) {
    List<Object> points = new ArrayList<>(List.of(range.least(), range.greatest()));
    if (link.function() instanceof Call call) {
      points.addAll(call.handle().turningPoints(call.arguments(), range.least(), range.greatest()));
    }
    return points;
  }

  /** The results for the first two points, and the others between them; null if one fails. */
  private static @Nullable Vector tryEvaluate(Link link, List<Object> points) {
    try {
      if (link.function().type().isTextual()
          && !points.stream().allMatch(ChainBounds::hasFourDigitYear)) {
        return null;
      }
      Vector all = Vector.of(link.input(), points);
      int[] inside =
          IntStream.range(0, all.length())
              .filter(i -> i < 2 || (all.compare(i, all, 0) > 0 && all.compare(i, all, 1) < 0))
              .toArray();
      return link.evaluator()
          .evaluate(new Batch(List.of(all.gather(inside, inside.length)), inside.length));
    } catch (ArithmeticException beyondTheType) {
      return null;
    } catch (QueryException e) {
      if (e.isCausedByValue()) {
        return null;
      }
      throw e;
    }
  }

  private static boolean hasFourDigitYear(Object time) {
    return time instanceof Instant instant
        && !instant.isBefore(YEAR_1000)
        && instant.isBefore(YEAR_10000);
  }

  private static Between extremes(Vector values) {
    int least = 0;
    int greatest = 0;
    for (int i = 1; i < values.length(); i++) {
      least = values.compare(i, values, least) < 0 ? i : least;
      greatest = values.compare(i, values, greatest) > 0 ? i : greatest;
    }
    return new Between(
        Objects.requireNonNull(values.get(least)), Objects.requireNonNull(values.get(greatest)));
  }

  private static double sign(Object value) {
    if (value instanceof Instant time) {
      return Math.signum((double) time.getEpochSecond());
    }
    if (value instanceof LocalDate date) {
      return Math.signum((double) date.toEpochDay());
    }
    return value instanceof Number number ? Math.signum(number.doubleValue()) : 0;
  }
}
