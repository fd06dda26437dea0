package io.flatql.engine.source;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An operation that the engine offers to push into a scan: a limit, a top-N, an aggregate or a
 * pipeline.
 */
public sealed interface Work {
  /**
   * Return the rows in any order.
   *
   * @param limit the most rows that the consumer takes; the source may give more, but need not
   */
  record AnyRows(long limit) implements Work {
    public static final AnyRows ALL = new AnyRows(Limit.ALL);

    @Override
    public String toString() {
      return limit == Limit.ALL ? "all rows" : "limit " + limit;
    }
  }

  /**
   * Return the first rows in exactly this order. Tied rows must come in one order, whatever the
   * limit and the scan's conditions.
   *
   * @param offset how many of those rows to leave out at the start
   */
  record TopRows(List<SortKey> order, long limit, long offset) implements Work {
    public TopRows(List<SortKey> order, long limit) {
      this(order, limit, 0);
    }

    @Override
    public String toString() {
      return (limit == Limit.ALL ? "sort" : "top " + limit)
          + " by "
          + Items.join(order, ", ")
          + (offset == 0 ? "" : ", less the first " + offset);
    }
  }

  /**
   * The elements of a list column.
   *
   * @param isSet whether a value that a list repeats counts once
   * @param members if the elements are structs, the symbols that stand for their members, by path
   */
  record Elements(Symbol element, Symbol list, boolean isSet, Map<String, Symbol> members) {}

  /**
   * Aggregate the rows exactly, and return the keys and then the calls. The result is partial: a
   * group may come in several rows, or in none if it is empty, and the engine merges them.
   *
   * <p>With estimates, a demand or elements, the read may throw {@link GaveUpException}.
   *
   * @param demand which groups are of use, if not all are
   * @param elements the list that makes a row of each of its elements first, if there is one
   * @param hasPipeline whether a {@link Pipeline} is next if the read gives up, so that it should
   *     try only what is quicker than one
   * @param sumsOfMeans the sums that only a mean reads, and that may be rounded as doubles are
   */
  record Groups(
      Map<Symbol, Expr> keys,
      Map<Symbol, AggregateCall> calls,
      Optional<GroupDemand> demand,
      Optional<Elements> elements,
      boolean hasPipeline,
      Set<AggregateCall> sumsOfMeans)
      implements Work {
    public Groups(
        Map<Symbol, Expr> keys,
        Map<Symbol, AggregateCall> calls,
        Optional<GroupDemand> demand,
        Optional<Elements> elements) {
      this(keys, calls, demand, elements, false, Set.of());
    }

    public Groups(Map<Symbol, Expr> keys, Map<Symbol, AggregateCall> calls) {
      this(keys, calls, Optional.empty(), Optional.empty());
    }

    public Groups beforePipeline() {
      return new Groups(keys, calls, demand, elements, true, sumsOfMeans);
    }

    public Groups withSumsOfMeans(Set<AggregateCall> sums) {
      return new Groups(keys, calls, demand, elements, hasPipeline, sums);
    }

    /** Whether a call may be an estimate. Each group must then come as one row. */
    public boolean hasEstimates() {
      return calls.values().stream().anyMatch(call -> call.has(Trait.ESTIMATE));
    }

    @Override
    public String toString() {
      String byKeys = Items.join(keys.values(), " and ");
      if (calls.isEmpty()) {
        return "distinct " + byKeys;
      }
      return Items.join(calls.values(), " and ") + (keys.isEmpty() ? "" : " by " + byKeys);
    }
  }

  /**
   * Run several steps, and return exactly their result, in order. The read may instead throw {@link
   * GaveUpException}.
   *
   * @param steps filters, projections and aggregates. Each reads the one before it, and the first
   *     reads the scan
   * @param limit the most rows to return after the offset
   */
  record Pipeline(
      List<PlanNode> steps, List<Symbol> outputs, List<SortKey> order, long limit, long offset)
      implements Work {
    @Override
    public String toString() {
      List<String> parts = new ArrayList<>();
      for (PlanNode step : steps) {
        if (step instanceof Aggregate aggregate) {
          parts.add(new Groups(aggregate.keys(), aggregate.calls()).toString());
        } else if (step instanceof Filter filter) {
          parts.add("those with " + filter.condition());
        }
      }
      if (!order.isEmpty()) {
        parts.add(new TopRows(order, offset + limit).toString());
      } else if (limit != Limit.ALL || parts.isEmpty()) {
        parts.add(limit == Limit.ALL ? "matching rows" : "limit " + limit);
      }
      return String.join(", then ", parts);
    }
  }
}
