package io.flatql.engine.adaptive.rank;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the value that a column has at given ranks of given groups. Each round counts the values
 * that are still in question by buckets, and keeps the bucket that holds each rank. Bucket widths
 * are powers of two, so the buckets of one round lie inside those of the round before.
 */
record RankSearch(FilteredScan scan, List<Expr> keys, Symbol column, Planning planning) {
  private static final int FEWEST_BUCKETS = 16;
  private static final int MOST_BUCKETS = 256;

  /** The rounds of a search should together fetch a part of one page. */
  private static final int ROUNDS_PER_PAGE = 8;

  private static final int MOST_ROUNDS = 12;

  /** The values of a group from {@code least} to {@code greatest}. */
  private record Bucket(List<Literal> group, long count, Literal least, Literal greatest) {
    /** From a row that ends with the results of {@link #rangeCalls}. */
    static Bucket of(List<Literal> row, int keyCount) {
      int end = row.size();
      return new Bucket(
          row.subList(0, keyCount),
          RankSearch.count(row.get(end - 3)),
          row.get(end - 2),
          row.get(end - 1));
    }

    boolean isSettled() {
      return compare(least, greatest) == 0;
    }
  }

  /** A value that is looked for: the one at this rank, from 0, among those of the bucket. */
  record Target(Bucket bucket, long rank) {
    static Target of(List<Literal> groupAndRange, long rank) {
      return new Target(Bucket.of(groupAndRange, groupAndRange.size() - 3), rank);
    }
  }

  /** The number of a column's values, the least and the greatest. */
  static List<AggregateCall> rangeCalls(Symbol column, Planning planning) {
    return Items.map(
        List.of(BuiltIn.COUNT, BuiltIn.MIN, BuiltIn.MAX),
        (BuiltIn function) -> planning.functions().aggregate(function, List.of(column)));
  }

  static long count(Literal count) {
    return (Long) Objects.requireNonNull(count.value());
  }

  /** Whether the source computes the rounds. Otherwise each would fetch all the rows. */
  boolean isPossible() {
    Aggregate round = round(List.of(), step(2));
    Set<Symbol> columns = Plans.symbolsRead(round);
    return Offers.accepts(scan, columns, new Work.Groups(round.keys(), round.calls()), planning);
  }

  /** The value of each target; empty if the source cannot be asked for single groups. */
  Staged<Optional<List<Literal>>> values(List<Target> targets) {
    return narrow(targets, 1);
  }

  private Staged<Optional<List<Literal>>> narrow(List<Target> targets, int round) {
    List<Bucket> open =
        targets.stream()
            .map(Target::bucket)
            .filter(bucket -> !bucket.isSettled())
            .distinct()
            .toList();
    if (open.isEmpty()) {
      return Staged.done(
          Optional.of(Items.map(targets, (Target target) -> target.bucket().least())));
    }
    List<Expr> conditions = new ArrayList<>();
    for (int from = 0; from < open.size(); from += DynamicFilters.MOST_ALTERNATIVES / 2) {
      conditions.add(
          within(
              open.subList(
                  from, Math.min(open.size(), from + DynamicFilters.MOST_ALTERNATIVES / 2))));
    }
    if (!conditions.stream()
        .allMatch(test -> Offers.grade(scan.scan(), test, planning).equals(Grade.EXACT))) {
      return Staged.done(Optional.empty());
    }
    Expr step = round == MOST_ROUNDS ? column : nextStep(open);
    // The first round's buckets are whole groups, so it needs no condition.
    List<List<Expr>> parts =
        round == 1 && open.size() == Set.copyOf(Items.map(targets, Target::bucket)).size()
            ? List.of(List.of())
            : Items.map(conditions, List::of);
    return Staged.each(parts, (List<Expr> part) -> buckets(part, step))
        .then(
            found -> {
              Map<List<Literal>, List<Bucket>> byGroup =
                  found.stream()
                      .flatMap(List::stream)
                      .sorted((one, other) -> compare(one.least(), other.least()))
                      .collect(Collectors.groupingBy(Bucket::group));
              return narrow(
                  Items.map(targets, (Target target) -> narrowed(target, byGroup)), round + 1);
            });
  }

  /** Groups by the values themselves once they are few, and until then by buckets. */
  private Expr nextStep(List<Bucket> open) {
    long share = planning.costs().pageRows() / ROUNDS_PER_PAGE / open.size();
    long buckets = Math.max(FEWEST_BUCKETS, Math.min(MOST_BUCKETS, share));
    double widest =
        open.stream()
            .mapToDouble(bucket -> number(bucket.greatest()) - number(bucket.least()))
            .max()
            .orElseThrow();
    double width = Math.scalb(1.0, Math.getExponent(widest / buckets) + 1);
    boolean areFew =
        open.stream().mapToLong(Bucket::count).sum() <= buckets * open.size()
            || (column.type().isInteger() && width <= 1);
    return areFew || !Double.isFinite(width) || width < Double.MIN_NORMAL * MOST_BUCKETS
        ? column
        : step(width);
  }

  private Expr step(double width) {
    Functions functions = planning.functions();
    Expr share =
        functions.scalar(
            BuiltIn.DIVIDE,
            List.of(
                Coercions.cast(column, ScalarType.DOUBLE), new Literal(width, ScalarType.DOUBLE)));
    return functions.scalar(BuiltIn.FLOOR, List.of(share));
  }

  private Expr within(List<Bucket> buckets) {
    List<List<Literal>> groups =
        Items.map(
            buckets,
            (Bucket bucket) ->
                Items.concat(bucket.group(), List.of(bucket.least(), bucket.greatest())));
    return Extremes.inEachGroup(
        keys,
        groups,
        group ->
            Exprs.and(
                new Comparison(
                    Comparison.Operator.GREATER_OR_EQUAL, column, group.get(keys.size())),
                new Comparison(
                    Comparison.Operator.LESS_OR_EQUAL, column, group.get(keys.size() + 1))));
  }

  private Aggregate round(List<Expr> conditions, Expr step) {
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    rangeCalls(column, planning)
        .forEach(call -> calls.put(new Symbol(call.toString(), call.type()), call));
    PlanNode rows = Filter.of(scan.scan(), Items.concat(scan.conditions(), conditions));
    return new Aggregate(rows, Extremes.named(Items.concat(keys, List.of(step))), calls);
  }

  private Staged<List<Bucket>> buckets(List<Expr> conditions, Expr step) {
    Aggregate counts = round(conditions, step);
    return planning
        .fetch(counts, Set.copyOf(counts.outputs()), "count the values around each quantile")
        .map(
            rows -> {
              List<List<Literal>> buckets =
                  rows.contents().orElseThrow().literals(counts.outputs());
              rows.discard();
              return buckets.stream()
                  .map(row -> Bucket.of(row, keys.size()))
                  .filter(bucket -> bucket.count() > 0)
                  .toList();
            });
  }

  private static Target narrowed(Target target, Map<List<Literal>, List<Bucket>> byGroup) {
    Bucket outer = target.bucket();
    if (outer.isSettled()) {
      return target;
    }
    long rank = target.rank();
    for (Bucket bucket : byGroup.getOrDefault(outer.group(), List.of())) {
      if (compare(bucket.least(), outer.least()) >= 0
          && compare(bucket.greatest(), outer.greatest()) <= 0) {
        if (rank < bucket.count()) {
          return new Target(bucket, rank);
        }
        rank -= bucket.count();
      }
    }
    throw new IllegalStateException("The counts of one snapshot do not add up in " + outer);
  }

  private static int compare(Literal one, Literal other) {
    return Vector.constant(one.type(), one.value(), 1)
        .compareValues(0, Vector.constant(other.type(), other.value(), 1), 0);
  }

  private static double number(Literal value) {
    return ((Number) Objects.requireNonNull(value.value())).doubleValue();
  }
}
