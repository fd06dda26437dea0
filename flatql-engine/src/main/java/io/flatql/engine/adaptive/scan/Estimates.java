package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Facts;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * How many rows a plan gives, from the counts of its tables. An estimate never changes an answer.
 */
public final class Estimates {
  /** By how much a filter or a grouping of unknown effect is taken to shrink its input. */
  private static final int SHRINK = 4;

  private Estimates() {}

  /** One estimate per plan. All the counts are asked for at once. */
  public static Staged<List<Long>> rows(List<? extends PlanNode> plans, Planning planning) {
    Map<FilteredScan, Staged<Long>> counts = new LinkedHashMap<>();
    Cardinality collecting =
        new Cardinality(
            planning.facts(),
            scan -> {
              counts.computeIfAbsent(scan, key -> count(key, planning));
              return 0;
            });
    plans.forEach(collecting::of);
    return Staged.all(List.copyOf(counts.values()))
        .map(
            rows -> {
              Map<FilteredScan, Long> known = new HashMap<>();
              counts.keySet().forEach(scan -> known.put(scan, rows.get(known.size())));
              return Items.map(
                  plans,
                  new Cardinality(planning.facts(), scan -> known.getOrDefault(scan, 0L))::of);
            });
  }

  public static Staged<Long> rows(PlanNode plan, Planning planning) {
    return rows(List.of(plan), planning).map(rows -> rows.get(0));
  }

  /**
   * The same without a request, if every table has been counted under conditions of the same shape.
   * Other constants can make such a guess wrong by any factor.
   */
  public static Optional<List<Long>> guess(List<? extends PlanNode> plans, Planning planning) {
    List<FilteredScan> unknown = new ArrayList<>();
    Cardinality recalling =
        new Cardinality(
            planning.facts(),
            scan -> {
              Optional<Long> rows =
                  planning
                      .facts()
                      .find(new Question.RowCount(scan))
                      .or(
                          () ->
                              TableScanner.table(scan.scan())
                                  .history()
                                  .flatMap(past -> past.recall(scan)))
                      .or(() -> oneRowPerKey(scan));
              if (rows.isEmpty()) {
                unknown.add(scan);
              }
              return rows.orElse(0L);
            });
    List<Long> guesses = Items.map(plans, recalling::of);
    return unknown.isEmpty() ? Optional.of(guesses) : Optional.empty();
  }

  /** The rows that a filter or a grouping of unknown effect is taken to leave of these. */
  public static long shrunk(long rows) {
    return (rows + SHRINK - 1) / SHRINK;
  }

  /** A guess if there is one, and otherwise an estimate. */
  public static Staged<List<Long>> guessOrAsk(List<? extends PlanNode> plans, Planning planning) {
    return guess(plans, planning).map(Staged::done).orElseGet(() -> rows(plans, planning));
  }

  /** The most rows that the plan can give, whatever its tables hold; {@link Limit#ALL} if any. */
  public static long atMost(PlanNode plan, Planning planning) {
    if (plan instanceof Values values) {
      return values.rows().size();
    } else if (plan instanceof SuppliedRows supplied) {
      return planning.facts().rows(supplied).map(StageRows::rowCount).orElse(Limit.ALL);
    } else if (plan instanceof Shared shared) {
      return shared.definition().relation().plan() instanceof Aggregate total
              && total.keys().isEmpty()
          ? 1
          : Limit.ALL;
    } else if (plan instanceof Limit limit) {
      return Math.min(limit.count(), atMost(limit.input(), planning));
    } else if (plan instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
      return 1;
    } else if (plan instanceof LogicalJoin join) {
      double pairs =
          (atMost(join.left(), planning) + 0.0)
              * (join.kind().outputsRight() && join.kind() != JoinKind.SINGLE
                  ? Math.max(1, atMost(join.right(), planning))
                  : 1);
      return join.kind() == JoinKind.FULL ? Limit.ALL : (long) pairs;
    }
    return plan.children().size() == 1 && !(plan instanceof Unnest)
        ? atMost(plan.children().get(0), planning)
        : Limit.ALL;
  }

  /** About how many distinct values a column has in a scan's rows. */
  public static Staged<Long> distinct(FilteredScan scan, Symbol column, Planning planning) {
    return KeyCosts.weigh(scan, planning)
        .then(
            weighed ->
                planning.facts().ask(new Question.DistinctCount(knowable(weighed.scan()), column)));
  }

  /** At most about how many groups the columns form in a scan's rows. */
  public static Staged<Double> groups(
      FilteredScan scan, Collection<Symbol> columns, Planning planning) {
    return Staged.each(columns, (Symbol column) -> distinct(scan, column, planning))
        .map(counts -> counts.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b));
  }

  private static Optional<Long> oneRowPerKey(FilteredScan scan) {
    return WeighedScan.keyFilters(scan).stream()
        .filter(filter -> !filter.keys().isPlaceholder())
        .map(filter -> (long) filter.keys().total())
        .min(Comparator.naturalOrder());
  }

  private static Staged<Long> count(FilteredScan scan, Planning planning) {
    return KeyCosts.weigh(scan, planning)
        .then(
            weighed -> {
              FilteredScan counted = knowable(weighed.scan());
              Staged<Long> rows = planning.facts().ask(new Question.RowCount(counted));
              for (KeyFilter filter : weighed.keyFilters()) {
                if (filter.keys().isPlaceholder() && filter.key() instanceof Symbol key) {
                  double keys = (double) ((FetchedKeys) filter.keys()).sourceRows();
                  Staged<Long> values =
                      planning.facts().ask(new Question.DistinctCount(counted, key));
                  rows =
                      Staged.all(List.of(rows, values))
                          .map(
                              both ->
                                  (long)
                                      (both.get(0) * Math.min(1, keys / Math.max(1, both.get(1)))));
                }
              }
              return rows;
            });
  }

  /** The scan without the keys of stages that are only explained, which no source can count. */
  private static FilteredScan knowable(FilteredScan scan) {
    return scan.only(
        condition -> !(condition instanceof KeyFilter filter && filter.keys().isPlaceholder()));
  }

  /** Carries the row counts of scans up through a plan. */
  private static final class Cardinality {
    private final Facts facts;
    private final ToLongFunction<FilteredScan> ofScan;
    private final Map<Shared.Definition, Long> definitions = new HashMap<>();

    Cardinality(Facts facts, ToLongFunction<FilteredScan> ofScan) {
      this.facts = facts;
      this.ofScan = ofScan;
    }

    long of(PlanNode plan) {
      Optional<FilteredScan> scan = FilteredScan.of(plan);
      if (scan.isPresent()) {
        return ofScan.applyAsLong(scan.get());
      } else if (plan instanceof Shared shared) {
        if (!definitions.containsKey(shared.definition())) {
          definitions.put(shared.definition(), of(shared.definition().relation().plan()));
        }
        return definitions.getOrDefault(shared.definition(), 0L);
      } else if (plan instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
        return 1;
      }
      return combine(plan, Items.map(plan.children(), this::of));
    }

    private long combine(PlanNode plan, List<Long> inputs) {
      if (plan instanceof Values values) {
        return values.rows().size();
      } else if (plan instanceof SuppliedRows supplied) {
        return facts.rows(supplied).map(StageRows::rowCount).orElse(1L);
      } else if (plan instanceof Limit limit) {
        return Math.min(limit.count(), inputs.get(0));
      } else if (plan instanceof Filter || plan instanceof Aggregate) {
        return shrunk(inputs.get(0));
      } else if (plan instanceof Unnest unnest) {
        return (long)
            ((double) inputs.get(0)
                * unnest.lists().values().stream()
                    .mapToLong(Cardinality::elements)
                    .max()
                    .orElse(1));
      } else if (plan instanceof LogicalJoin join) {
        return ofJoin(join, inputs.get(0), inputs.get(1));
      } else if (plan instanceof AsofJoin join) {
        return (long) ((double) inputs.get(0) * Math.max(1, Math.min(join.count(), inputs.get(1))));
      }
      return (long) inputs.stream().mapToDouble(Long::doubleValue).sum();
    }

    private static long ofJoin(LogicalJoin join, long left, long right) {
      double pairs = (double) left * right;
      return switch (join.kind()) {
        case INNER -> (long) (join.condition().equals(Literal.TRUE) ? pairs : Math.sqrt(pairs));
        case SEMI -> Math.min(left, (long) Math.sqrt(pairs));
        case FULL -> Math.max(left, right);
        default -> left;
      };
    }

    /** A series of integers is about as long as its largest argument. */
    private static long elements(Expr list) {
      return list.children().stream()
          .mapToLong(
              argument ->
                  argument instanceof Literal literal && literal.value() instanceof Long bound
                      ? bound
                      : 0)
          .reduce(SHRINK, Math::max);
    }
  }
}
