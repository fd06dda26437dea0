package io.flatql.benchmarks.dashboards;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How closely the two answers to a question must agree. The order of rows is not compared. */
enum Agreement {
  /** The same rows, with floating values equal to nine digits. */
  ROWS,
  /** The same rows, with numbers within a tenth, because one side or both estimate. */
  ESTIMATES,
  /** As many rows, because the question allows several answers. */
  COUNT,
  /** Nothing, because ES|QL can answer only a part of the question. */
  NOTHING;

  private static final MathContext SORTED_DIGITS = new MathContext(6);

  /** The first difference between the answers, if there is one. */
  Optional<String> difference(
      List<List<@Nullable Object>> ours, List<List<@Nullable Object>> theirs) {
    if (this != NOTHING && ours.size() != theirs.size()) {
      return Optional.of(ours.size() + " rows against " + theirs.size());
    }
    if (this == NOTHING || this == COUNT) {
      return Optional.empty();
    }
    List<List<Object>> left = normalised(ours);
    List<List<Object>> right = normalised(theirs);
    return IntStream.range(0, left.size())
        .filter(row -> !rowsAgree(left.get(row), right.get(row)))
        .mapToObj(row -> left.get(row) + " against " + right.get(row))
        .findFirst();
  }

  private boolean rowsAgree(List<Object> left, List<Object> right) {
    return left.size() == right.size()
        && IntStream.range(0, left.size()).allMatch(i -> cellsAgree(left.get(i), right.get(i)));
  }

  private boolean cellsAgree(Object left, Object right) {
    if (left instanceof BigDecimal a
        && right instanceof BigDecimal b
        && (this == ESTIMATES || a.scale() > 0 || b.scale() > 0)) {
      double tolerance = this == ESTIMATES ? 0.1 : 1e-9;
      return a.subtract(b).abs().doubleValue() <= tolerance * a.abs().doubleValue();
    }
    return left.equals(right);
  }

  private static List<List<Object>> normalised(List<List<@Nullable Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Agreement::normalised).toList())
        .sorted(
            Comparator.comparing(row -> row.stream().map(Agreement::sortKey).toList().toString()))
        .toList();
  }

  private static Object normalised(@Nullable Object cell) {
    if (cell instanceof Number number) {
      return new BigDecimal(number.toString()).stripTrailingZeros();
    }
    return cell instanceof Instant time ? time : String.valueOf(cell);
  }

  /** The last digits of a floating sum must not decide where its row is sorted. */
  private static Object sortKey(Object cell) {
    return cell instanceof BigDecimal number && number.scale() > 0
        ? number.round(SORTED_DIGITS).stripTrailingZeros()
        : cell;
  }
}
