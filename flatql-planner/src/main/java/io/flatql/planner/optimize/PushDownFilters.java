package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.ListLambda;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ListType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Moves each conjunct as near to the tables as it can go.
 *
 * <pre>
 * Filter(k = 1, Aggregate[k](t))   becomes   Aggregate[k](Filter(k = 1, t))
 * Filter(k = 1, Limit(t))          stays: the limit would pick other rows
 * </pre>
 */
final class PushDownFilters {
  private final Simplifier simplifier;

  PushDownFilters(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  PlanNode apply(PlanNode plan) {
    return push(plan, List.of());
  }

  /** The plan's rows that meet the conditions. */
  PlanNode push(PlanNode plan, List<Expr> given) {
    List<Expr> conditions = Exprs.conjuncts(Exprs.and(given));
    if (conditions.stream().anyMatch(Literal.class::isInstance)) {
      return Values.empty(plan.outputs());
    }
    if (plan instanceof Filter filter) {
      return push(filter.input(), Items.concat(List.of(filter.condition()), conditions));
    }
    if (plan instanceof Scan) {
      return Filter.of(plan, conditions);
    }
    if (plan instanceof LogicalJoin join) {
      return new JoinFilters(this).push(join, conditions);
    }
    if (plan instanceof AsofJoin join) {
      return new JoinFilters(this).push(join, conditions);
    }
    if (plan instanceof Union union) {
      return new Union(
          union.outputs(),
          Items.map(union.branches(), branch -> pushInto(branch, union, conditions)));
    }
    if (plan instanceof Unnest unnest) {
      return belowJoin(unnest, conditions)
          .map(join -> push(join, conditions))
          .orElseGet(
              () ->
                  pushThrough(
                      unnest,
                      passing(unnest.input().outputs()),
                      Items.map(conditions, (Expr condition) -> onList(unnest, condition))));
    }
    return pushThrough(plan, passingColumns(plan), conditions);
  }

  /** The conditions on top of the plan. A hint that reaches no table is dropped. */
  static PlanNode stopAt(PlanNode plan, List<Expr> conditions) {
    return Filter.of(
        plan, conditions.stream().filter(condition -> !(condition instanceof KeyFilter)).toList());
  }

  /**
   * The outputs that a condition may read and still move below the node, with what they are there.
   */
  private static Map<Symbol, Expr> passingColumns(PlanNode plan) {
    if (plan instanceof Project project) {
      return project.assignments();
    }
    if (plan instanceof Aggregate aggregate) {
      return aggregate.keys();
    }
    if (plan instanceof Window window && window.onlyIdentifiesRows()) {
      return passing(window.input().outputs());
    }
    if (plan instanceof Window window) {
      return passing(
          window.partition().stream()
              .filter(Symbol.class::isInstance)
              .map(Symbol.class::cast)
              .toList());
    }
    return plan instanceof Sort ? passing(plan.outputs()) : Map.of();
  }

  private static Map<Symbol, Expr> passing(List<Symbol> columns) {
    return Plans.zip(columns, columns);
  }

  private PlanNode pushThrough(PlanNode plan, Map<Symbol, Expr> passing, List<Expr> conditions) {
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr condition : conditions) {
      if (plan instanceof Window window && WindowCutoffs.cutsOffUnseenRows(condition, window)) {
        below.add(condition);
      } else if (!passing.isEmpty()
          && Exprs.readsOnly(condition, passing.keySet())
          && Inlining.isCheap(condition, passing)) {
        below.add(simplifier.simplify(Exprs.replace(condition, passing)));
      } else {
        above.add(condition);
      }
    }
    return stopAt(plan.mapChildren(child -> push(child, below)), above);
  }

  private PlanWithOutputs pushInto(PlanWithOutputs branch, Union union, List<Expr> conditions) {
    Map<Symbol, Expr> columns = union.columnsOf(branch);
    return branch.withPlan(
        push(branch.plan(), Items.map(conditions, condition -> Exprs.replace(condition, columns))));
  }

  /** Expands a list on its own side of a join, so that a condition on its elements can join. */
  private static Optional<PlanNode> belowJoin(Unnest unnest, List<Expr> conditions) {
    if (!(unnest.input() instanceof LogicalJoin join) || join.kind() != JoinKind.INNER) {
      return Optional.empty();
    }
    boolean isLeft = join.left().outputs().containsAll(unnest.lists().values());
    PlanNode own = isLeft ? join.left() : join.right();
    PlanNode other = isLeft ? join.right() : join.left();
    boolean isLinked =
        conditions.stream()
            .map(Exprs::symbols)
            .anyMatch(
                read ->
                    !Collections.disjoint(read, unnest.lists().keySet())
                        && !Collections.disjoint(read, other.outputs()));
    return isLinked && own.outputs().containsAll(unnest.lists().values())
        ? Optional.of(Plans.replace(join, own, unnest.mapChildren(input -> own)))
        : Optional.empty();
  }

  /** Keys that an element, or a member of it, must be among are keys that its list must hold. */
  private static Expr onList(Unnest unnest, Expr condition) {
    if (!(condition instanceof KeyFilter hint) || hint.key().type() instanceof ListType) {
      return condition;
    }
    List<Symbol> read = List.copyOf(Exprs.symbols(hint.key()));
    if (read.size() != 1 || !(unnest.lists().get(read.get(0)) instanceof Symbol list)) {
      return condition;
    }
    if (hint.key() instanceof Symbol) {
      return new KeyFilter(list, hint.keys());
    }
    // A shorter list is padded with NULLs, of which an expression could make a key.
    if (unnest.lists().size() > 1) {
      return condition;
    }
    Symbol element = read.get(0).fresh();
    Expr key = Exprs.replace(hint.key(), Map.of(read.get(0), element));
    return new KeyFilter(
        new ListLambda(ListLambda.Kind.TRANSFORM, List.of(list), List.of(element), key),
        hint.keys());
  }
}
