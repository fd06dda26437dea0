package io.flatql.planner.bind;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Stacks the steps of one query level on its input, joining each subquery where it is first read.
 */
final class Pipeline {
  private final Block block;
  private PlanNode plan;
  private boolean isGrouped;
  private Set<Symbol> ungrouped = Set.of();

  Pipeline(Block block, PlanNode input) {
    this.block = block;
    this.plan = input;
  }

  PlanNode plan() {
    return plan;
  }

  void add(UnaryOperator<PlanNode> step) {
    plan = block.environment.binding().limits.checked(step.apply(plan));
  }

  /** Continues with the groups of the rows so far. */
  void group(PlanNode groups) {
    ungrouped = new HashSet<>(plan.outputs());
    groups.outputs().forEach(ungrouped::remove);
    isGrouped = true;
    plan = groups;
  }

  /** The expression in the form in which the next step can compute it. */
  Expr ready(Expr expr) {
    Expr current = isGrouped ? block.grouping.overKeys(expr) : expr;
    Exprs.symbols(current).forEach(this::provide);
    return current;
  }

  /** Keeps the rows that meet a condition, applying first the terms that need no subquery. */
  void filter(Expr condition) {
    Map<Boolean, List<Expr>> terms = block.subqueries.splitByNeed(condition);
    filter(terms.getOrDefault(false, List.of()));
    List<Expr> remaining = new ArrayList<>();
    for (Expr term : terms.getOrDefault(true, List.of())) {
      block.subqueries.takeAsFilter(term).ifPresentOrElse(this::join, () -> remaining.add(term));
    }
    filter(remaining);
  }

  private void filter(List<Expr> terms) {
    List<Expr> conditions = Items.map(terms, this::ready);
    add(input -> Filter.of(input, conditions));
  }

  private void provide(Symbol symbol) {
    if (ungrouped.contains(symbol)) {
      throw block.notGrouped(symbol);
    }
    block.subqueries.take(symbol).ifPresent(this::join);
  }

  private void join(Subqueries.Pending subquery) {
    Expr condition = ready(subquery.condition());
    Plans.freeSymbols(subquery.plan()).forEach(this::provide);
    add(input -> new Join(subquery.kind(), input, subquery.plan(), condition, subquery.mark()));
  }
}
