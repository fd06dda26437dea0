package io.flatql.engine.fetch;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Supplied;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Guesses how many rows a plan gives, from its tables' counts, all asked for at once. */
public final class RowEstimates {
  /** By how much a filter or a grouping of unknown effect is taken to shrink its input. */
  private static final int SHRINK = 4;

  private final Scans scans;
  private final Slots slots;
  private final Map<Shared.Definition, Long> definitions = new HashMap<>();

  public RowEstimates(Scans scans, Slots slots) {
    this.scans = scans;
    this.slots = slots;
  }

  /** One estimate per plan. */
  public List<Long> of(List<PlanNode> plans) {
    return Items.map(Items.map(plans, this::start), LongSupplier::getAsLong);
  }

  public long of(PlanNode plan) {
    return start(plan).getAsLong();
  }

  private LongSupplier start(PlanNode plan) {
    Optional<FilteredScan> scan = FilteredScan.of(plan);
    if (scan.isPresent()) {
      return scans.count(scan.get());
    }
    if (plan instanceof Shared shared) {
      return () -> ofDefinition(shared.definition());
    }
    if (plan instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
      return () -> 1;
    }
    List<LongSupplier> inputs = Items.map(plan.children(), this::start);
    return () -> combine(plan, Items.map(inputs, LongSupplier::getAsLong));
  }

  private long ofDefinition(Shared.Definition definition) {
    Long rows = definitions.get(definition);
    if (rows == null) {
      rows = of(definition.relation().plan());
      definitions.put(definition, rows);
    }
    return rows;
  }

  private long combine(PlanNode plan, List<Long> inputs) {
    if (plan instanceof Values values) {
      return values.rows().size();
    } else if (plan instanceof Supplied supplied) {
      return slots.find(supplied.slot()).map(FetchedRows::rowCount).orElse(1L);
    } else if (plan instanceof Limit limit) {
      return Math.min(limit.count(), inputs.get(0));
    } else if (plan instanceof Filter || plan instanceof Aggregate) {
      return (inputs.get(0) + SHRINK - 1) / SHRINK;
    } else if (plan instanceof Unnest unnest) {
      return (long)
          ((double) inputs.get(0)
              * unnest.lists().values().stream().mapToLong(RowEstimates::elements).max().orElse(1));
    } else if (plan instanceof Join join) {
      return ofJoin(join, inputs.get(0), inputs.get(1));
    } else if (plan instanceof AsofJoin) {
      return inputs.get(0);
    }
    return (long) inputs.stream().mapToDouble(Long::doubleValue).sum();
  }

  private static long ofJoin(Join join, long left, long right) {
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
