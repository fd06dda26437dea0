package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Rewrites a correlated subquery to give its rows for every outer value at once, by carrying those
 * values through each node as extra columns (Neumann and Kemper, "Unnesting Arbitrary Queries").
 */
final class DomainPushdown {
  private final Domain domain;
  private final Functions functions;
  private final Set<SuppliedRows.Slot> carryingSlots = new HashSet<>();

  DomainPushdown(Domain domain, Functions functions) {
    this.domain = domain;
    this.functions = functions;
  }

  /** An inner join's correlated conditions as a filter above it, where they can be moved. */
  static PlanNode exposeFilter(PlanNode plan) {
    if (!(plan instanceof LogicalJoin join) || join.kind() != JoinKind.INNER) {
      return plan;
    }
    List<Symbol> own = join.outputs();
    Map<Boolean, List<Expr>> isOwn =
        Exprs.conjuncts(join.condition()).stream()
            .collect(Collectors.partitioningBy(term -> Exprs.readsOnly(term, own)));
    return Filter.of(
        join.with(join.left(), join.right(), Exprs.and(isOwn.getOrDefault(true, List.of()))),
        isOwn.getOrDefault(false, List.of()));
  }

  DecorrelatedRows push(PlanNode original) {
    if (!isCorrelated(original)) {
      DecorrelatedRows values = domain.values();
      return values.withPlan(LogicalJoin.cross(values.plan(), original));
    }
    PlanNode plan =
        original instanceof Limit limit
            ? MergeProjections.lowerLimit(limit)
            : exposeFilter(original);
    if (plan instanceof Filter filter) {
      return filter(filter);
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (plan instanceof Limit limit) {
      return BoundedTopN.of(limit, domain, functions).orElseGet(() -> limit(limit));
    } else if (plan instanceof LogicalJoin join) {
      return join(join);
    } else if (plan instanceof AsofJoin join) {
      return bothSides(
          join,
          join.kind(),
          (left, right, same) -> join.with(left, right, Exprs.and(same, join.condition())));
    } else if (plan instanceof Union union) {
      List<Symbol> values = freshValues();
      return new DecorrelatedRows(
          new Union(Items.concat(union.outputs(), values), Items.map(union.branches(), this::push)),
          values);
    } else if (plan instanceof Values values) {
      return push(new Union(values.outputs(), Items.map(values.rows(), row -> rowOf(values, row))));
    } else if (plan instanceof Recursive recursive) {
      return recursive(recursive);
    } else if (plan instanceof SuppliedRows supplied) {
      List<Symbol> values = freshValues();
      return new DecorrelatedRows(
          new SuppliedRows(supplied.slot(), Items.concat(supplied.outputs(), values)), values);
    }
    return carryThrough(plan);
  }

  /** The aggregate, grouped by the outer values as well. */
  DecorrelatedRows group(Aggregate aggregate) {
    return carryThrough(aggregate);
  }

  private DecorrelatedRows carryThrough(PlanNode plan) {
    DecorrelatedRows input = push(plan.children().get(0));
    PlanNode local = localize(plan.mapChildren(child -> input.plan()), input.values());
    Map<Symbol, Expr> carried = Plans.zip(input.values(), input.values());
    if (local instanceof Project project) {
      carried.putAll(project.assignments());
      local = new Project(input.plan(), carried);
    } else if (local instanceof Aggregate aggregate) {
      carried.putAll(aggregate.keys());
      local = new Aggregate(input.plan(), carried, aggregate.calls());
    } else if (local instanceof Window window) {
      local =
          new Window(
              input.plan(),
              Items.concat(input.values(), window.partition()),
              window.order(),
              window.calls());
    }
    return input.withPlan(local);
  }

  /** Where the subquery's own columns equal all the outer values, they stand in for the domain. */
  private DecorrelatedRows filter(Filter filter) {
    Map<Expr, Expr> standIns = new HashMap<>();
    List<Expr> remaining = new ArrayList<>();
    JoinKeys keys = JoinKeys.of(filter.condition(), domain.columns(), filter.input().outputs());
    for (Comparison key : keys.keys()) {
      if (!(key.left() instanceof Symbol)
          || standIns.putIfAbsent(key.left(), key.right()) != null) {
        remaining.add(key);
      } else if (!key.operator().seesNulls()) {
        remaining.add(new Not(new IsNull(key.right())));
      }
    }
    if (isCorrelated(filter.input()) || standIns.size() < domain.columns().size()) {
      return carryThrough(filter);
    }
    List<Symbol> values = freshValues();
    PlanNode input =
        Project.extending(
            filter.input(),
            Plans.zip(
                values, Items.map(domain.columns(), column -> Exprs.replace(column, standIns))));
    return new DecorrelatedRows(
        localize(new Filter(input, Exprs.and(Items.concat(remaining, keys.residual()))), values),
        values);
  }

  private DecorrelatedRows aggregate(Aggregate aggregate) {
    if (!aggregate.keys().isEmpty()) {
      return group(aggregate);
    }
    DecorrelatedRows all = domain.values();
    return all.withPlan(
        RunningAggregates.join(
                all.plan(), (Aggregate) localizeAll(aggregate, all.values()), functions)
            .orElseGet(() -> EmptyGroups.join(all.plan(), all.values(), group(aggregate))));
  }

  private DecorrelatedRows limit(Limit limit) {
    return push(
        limit.input() instanceof Sort sort
            ? BoundedTopN.perPartition(limit, sort.input(), List.of(), sort.order(), functions)
            : BoundedTopN.perPartition(limit, limit.input(), List.of(), List.of(), functions));
  }

  private DecorrelatedRows join(LogicalJoin join) {
    boolean lateral = !Collections.disjoint(Plans.freeSymbols(join.right()), join.left().outputs());
    if (join.kind() == JoinKind.INNER
        && !lateral
        && !isCorrelated(join.left())
        && isCorrelated(join.right())) {
      return join(join.with(join.right(), join.left(), join.condition()));
    }
    if (join.kind() == JoinKind.FULL || readsCarryingSlot(join.right())) {
      return bothSides(
          join,
          join.kind(),
          (left, right, same) -> join.with(left, right, Exprs.and(same, join.condition())));
    }
    // The right side now reads the outer values from the left one, and is decorrelated in its turn.
    DecorrelatedRows left = push(join.left());
    return left.withPlan(
        localize(
            join.with(left.plan(), localizeAll(join.right(), left.values()), join.condition()),
            left.values()));
  }

  private interface Rejoin {
    PlanNode of(PlanNode left, PlanNode right, Expr sameOuterValue);
  }

  private DecorrelatedRows bothSides(PlanNode join, JoinKind kind, Rejoin rejoin) {
    DecorrelatedRows left = push(join.children().get(0));
    DecorrelatedRows right = push(join.children().get(1));
    PlanNode joined =
        localize(
            rejoin.of(left.plan(), right.plan(), right.matching(left.values())), left.values());
    if (kind != JoinKind.FULL) {
      return left.withPlan(joined);
    }
    List<Symbol> values = freshValues();
    List<Coalesce> either =
        IntStream.range(0, values.size())
            .mapToObj(i -> new Coalesce(List.of(left.values().get(i), right.values().get(i))))
            .toList();
    return new DecorrelatedRows(Project.extending(joined, Plans.zip(values, either)), values);
  }

  private DecorrelatedRows recursive(Recursive recursive) {
    carryingSlots.add(recursive.lastRows());
    List<Symbol> values = freshValues();
    return new DecorrelatedRows(
        new Recursive(
            Items.concat(recursive.outputs(), values),
            push(recursive.anchor()),
            push(recursive.step()),
            recursive.lastRows(),
            recursive.distinct()),
        values);
  }

  private PlanWithOutputs push(PlanWithOutputs relation) {
    DecorrelatedRows rows = push(relation.plan());
    return new PlanWithOutputs(rows.plan(), Items.concat(relation.columns(), rows.values()));
  }

  private static PlanWithOutputs rowOf(Values values, List<Expr> row) {
    List<Symbol> cells = Items.map(values.outputs(), Symbol::fresh);
    return new PlanWithOutputs(new Project(Values.ONE_ROW, Plans.zip(cells, row)), cells);
  }

  private boolean isCorrelated(PlanNode plan) {
    return !Collections.disjoint(Plans.freeSymbols(plan), domain.columns())
        || readsCarryingSlot(plan);
  }

  private boolean readsCarryingSlot(PlanNode plan) {
    return Plans.contains(
        plan,
        node -> node instanceof SuppliedRows supplied && carryingSlots.contains(supplied.slot()));
  }

  private List<Symbol> freshValues() {
    return Items.map(domain.columns(), Symbol::fresh);
  }

  private PlanNode localize(PlanNode node, List<Symbol> values) {
    Map<Symbol, Expr> local = Plans.zip(domain.columns(), values);
    return node.mapExpressions(expr -> Exprs.replace(expr, local));
  }

  private PlanNode localizeAll(PlanNode plan, List<Symbol> values) {
    return localize(plan.mapChildren(child -> localizeAll(child, values)), values);
  }
}
