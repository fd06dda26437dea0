package io.flatql.planner.bind.step;

import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Stacks the steps of one query level on its input, joining each subquery where it is first read.
 */
public final class PlanBuilder {
  private final StatementLimits limits;
  private final PendingSubqueries subqueries;
  private final Grouping grouping;
  private final Function<Symbol, QueryException> notGrouped;
  private PlanNode plan;
  private boolean isGrouped;
  private Set<Symbol> ungrouped = Set.of();

  /**
   * Starts from the input. {@code notGrouped} makes the error for a column that the groups lack.
   */
  public PlanBuilder(
      PlanNode input,
      StatementLimits limits,
      PendingSubqueries subqueries,
      Grouping grouping,
      Function<Symbol, QueryException> notGrouped) {
    this.limits = limits;
    this.subqueries = subqueries;
    this.grouping = grouping;
    this.notGrouped = notGrouped;
    this.plan = input;
  }

  public PlanNode plan() {
    return plan;
  }

  public void add(UnaryOperator<PlanNode> step) {
    plan = limits.checked(step.apply(plan));
  }

  public boolean isGrouped() {
    return isGrouped;
  }

  /** Continues with the groups of the rows so far. */
  void group(PlanNode groups) {
    ungrouped = new HashSet<>(plan.outputs());
    groups.outputs().forEach(ungrouped::remove);
    isGrouped = true;
    plan = groups;
  }

  /** The expression in the form in which the next step can compute it. */
  public Expr ready(Expr expr) {
    Expr current = isGrouped ? grouping.overKeys(expr) : expr;
    Exprs.symbols(current).forEach(this::provide);
    return current;
  }

  /** Keeps the rows that meet a condition, applying first the terms that need no subquery. */
  public void filter(Expr condition) {
    Map<Boolean, List<Expr>> terms = subqueries.splitByNeed(condition);
    filter(terms.getOrDefault(false, List.of()));
    List<Expr> remaining = new ArrayList<>();
    for (Expr term : terms.getOrDefault(true, List.of())) {
      subqueries.takeAsFilter(term).ifPresentOrElse(this::join, () -> remaining.add(term));
    }
    filter(remaining);
  }

  private void filter(List<Expr> terms) {
    List<Expr> conditions = Items.map(terms, this::ready);
    add(input -> Filter.of(input, conditions));
  }

  private void provide(Symbol symbol) {
    if (ungrouped.contains(symbol)) {
      throw notGrouped.apply(symbol);
    }
    subqueries.take(symbol).ifPresent(this::join);
  }

  private void join(PendingSubqueries.Pending subquery) {
    Expr condition = ready(subquery.condition());
    Plans.freeSymbols(subquery.plan()).forEach(this::provide);
    add(
        input ->
            new LogicalJoin(subquery.kind(), input, subquery.plan(), condition, subquery.mark()));
  }
}
