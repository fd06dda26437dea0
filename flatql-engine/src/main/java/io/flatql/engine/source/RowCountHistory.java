package io.flatql.engine.source;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Scan;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * How many rows recent scans of a client's tables had, by the shape of their conditions. A service
 * repeats its statements with other constants, and this saves it a count for each. The history is
 * only a guess: it may choose what to try first, within a limit, and nothing else. Thread-safe.
 */
public final class RowCountHistory {
  private static final int MOST_SHAPES = 2_000;
  private static final int LONGEST_SHAPE = 2_000;
  private static final long LIFETIME_NANOS = TimeUnit.MINUTES.toNanos(10);

  private record Count(long rows, long recordedAt) {}

  private final Map<String, Count> counts = new ConcurrentHashMap<>();

  public Optional<Long> recall(FilteredScan scan) {
    return Optional.ofNullable(counts.get(shape(scan)))
        .filter(count -> System.nanoTime() - count.recordedAt() < LIFETIME_NANOS)
        .map(Count::rows);
  }

  public void record(FilteredScan scan, long rows) {
    String shape = shape(scan);
    if (counts.size() >= MOST_SHAPES) {
      counts.clear();
    }
    if (shape.length() <= LONGEST_SHAPE) {
      counts.put(shape, new Count(rows, System.nanoTime()));
    }
  }

  private static String shape(FilteredScan scan) {
    StringBuilder shape = new StringBuilder(scan.scan().table().name());
    scan.conditions().forEach(condition -> describe(condition, scan.scan(), shape));
    return shape.toString();
  }

  private static void describe(Expr expr, Scan scan, StringBuilder shape) {
    TableColumn column = expr instanceof Symbol symbol ? scan.columns().get(symbol) : null;
    if (column != null) {
      // The name of a full-text predicate holds its words, in quotes.
      int quote = column.name().indexOf('\'');
      shape.append(' ').append(column.name(), 0, quote < 0 ? column.name().length() : quote);
    } else if (!(expr instanceof Literal)) {
      shape
          .append(' ')
          .append(
              expr instanceof Comparison test ? test.operator() : expr.getClass().getSimpleName());
      expr.children().forEach(child -> describe(child, scan, shape));
    }
  }
}
