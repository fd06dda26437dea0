package io.flatql.planner.bind;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.util.HashMap;
import java.util.Map;

/**
 * One level of a query while its expressions are bound. An aggregate, window function, UNNEST or
 * subquery is bound to a symbol and collected here, until the step that computes it is planned.
 */
final class Block {
  final Environment environment;
  final Scope scope;
  final Subqueries subqueries = new Subqueries();
  final SelectList selectList = new SelectList();
  final Unnests unnests = new Unnests();
  final Windows windows = new Windows();
  final Grouping grouping;

  private final Map<Symbol, Span> readsOutsideAggregates = new HashMap<>();
  private int reads;
  private int outerReads;

  Block(Environment environment, Scope scope) {
    this.environment = environment;
    this.scope = scope;
    this.grouping = new Grouping(environment.binding().lineage);
  }

  ExpressionBinder in(Clause clause) {
    return new ExpressionBinder(this, clause, Integer.MAX_VALUE, 0);
  }

  void noteRead(Expr value, Clause clause, Span span) {
    if (value instanceof Literal) {
      return;
    }
    reads++;
    if (clause.followsGrouping() && value instanceof Symbol symbol) {
      readsOutsideAggregates.putIfAbsent(symbol, span);
    }
  }

  /** How often this level's columns were named so far, by subqueries too. */
  int reads() {
    return reads;
  }

  void noteOuterRead() {
    outerReads++;
  }

  /** How often this level itself has named an enclosing query's columns so far. */
  int outerReads() {
    return outerReads;
  }

  QueryException notGrouped(Symbol column) {
    Span read = readsOutsideAggregates.getOrDefault(column, Span.NONE);
    String name = read.isKnown() && !read.text().contains("*") ? read.text() : column.name();
    return Faults.invalid(
        "The column " + name + " must be in GROUP BY, or inside an aggregate such as any_value",
        read);
  }
}
