package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.step.Grouping;
import io.flatql.planner.bind.step.NeighbourSearches;
import io.flatql.planner.bind.step.PendingSubqueries;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.step.WindowCalls;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One level of a query while its expressions are bound. An aggregate, window function, UNNEST or
 * subquery is bound to a symbol and collected here, until the step that computes it is planned.
 */
public final class QueryBlock {
  public final Environment environment;
  public final Scope scope;
  public final PendingSubqueries subqueries;
  public final SelectList selectList = new SelectList();
  public final UnnestCalls unnests;
  public final WindowCalls windows = new WindowCalls();
  public final Grouping grouping;
  final NeighbourSearches neighbours;

  private final Map<Symbol, Span> readsOutsideAggregates = new HashMap<>();
  private int reads;
  private int outerReads;

  public QueryBlock(Environment environment, Scope scope) {
    this(environment, scope, null);
  }

  private QueryBlock(Environment environment, Scope scope, @Nullable QueryBlock sharing) {
    this.subqueries = sharing == null ? new PendingSubqueries() : sharing.subqueries;
    this.environment = environment;
    this.scope = scope;
    this.unnests = new UnnestCalls(environment.binding().lineage);
    this.grouping = new Grouping(environment.binding().lineage);
    this.neighbours =
        sharing != null
            ? sharing.neighbours
            : new NeighbourSearches(subqueries, this::pipeline, environment.binding().functions);
  }

  public ExpressionBinder in(ClauseKind clause) {
    return new ExpressionBinder(this, clause, Integer.MAX_VALUE, 0, LambdaScope.NONE, List.of());
  }

  /** Starts to plan this level's steps on top of the input. */
  public PlanBuilder pipeline(PlanNode input) {
    return new PlanBuilder(
        input, environment.binding().limits, subqueries, grouping, this::notGrouped);
  }

  /** This level, for a part of its WHERE clause that has parameters of its own. */
  public QueryBlock within(Environment own) {
    return new QueryBlock(own, scope, this);
  }

  /** Adds the steps of a WHERE clause that has been bound. */
  public void where(Expr condition, PlanBuilder pipeline) {
    pipeline.filter(neighbours.plan(condition, pipeline));
  }

  void noteRead(Expr value, ClauseKind clause, Span span) {
    if (value instanceof Literal) {
      return;
    }
    reads++;
    if (clause.followsGrouping() && value instanceof Symbol symbol) {
      readsOutsideAggregates.putIfAbsent(symbol, span);
    }
  }

  /** How often this level's columns were named so far, by subqueries too. */
  public int reads() {
    return reads;
  }

  void noteOuterRead() {
    outerReads++;
  }

  /** How often this level itself has named an enclosing query's columns so far. */
  int outerReads() {
    return outerReads;
  }

  private QueryException notGrouped(Symbol column) {
    Span read = readsOutsideAggregates.getOrDefault(column, Span.NONE);
    String name = read.isKnown() && !read.text().contains("*") ? read.text() : column.name();
    return BindErrors.invalid(
        "The column " + name + " must be in GROUP BY, or inside an aggregate such as any_value",
        read);
  }
}
