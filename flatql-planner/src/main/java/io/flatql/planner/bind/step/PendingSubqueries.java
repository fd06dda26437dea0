package io.flatql.planner.bind.step;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.ScalarType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The subqueries of one query level that are bound, but not yet joined to its rows. */
public final class PendingSubqueries {
  private final Map<Symbol, Pending> pending = new HashMap<>();

  /** For each condition that is true exactly where a subquery has a match, that subquery's mark. */
  private final Map<Expr, Symbol> marks = new HashMap<>();

  /**
   * A join that still lacks its left side.
   *
   * @param results the symbols by which expressions read it
   */
  record Pending(JoinKind kind, PlanNode plan, Expr condition, List<Symbol> results) {
    @Nullable Symbol mark() {
      return kind == JoinKind.MARK ? results.get(0) : null;
    }
  }

  /** Adds a plan of at most one row, whose given columns expressions may then read. */
  public void addSingleRow(PlanNode plan, List<Symbol> results) {
    Pending subquery = new Pending(JoinKind.SINGLE, plan, Literal.TRUE, results);
    results.forEach(result -> pending.put(result, subquery));
  }

  /** A symbol that is TRUE if some row of the plan meets the condition, and otherwise FALSE. */
  public Symbol addMark(String name, PlanNode plan, Expr condition) {
    Symbol mark = new Symbol(name, ScalarType.BOOLEAN);
    pending.put(mark, new Pending(JoinKind.MARK, plan, condition, List.of(mark)));
    return mark;
  }

  /** Notes a condition that differs from a mark only in being NULL for some of its FALSEs. */
  public void noteTrueWhere(Expr condition, Symbol mark) {
    marks.put(condition, mark);
  }

  /** The subquery behind a symbol, which the caller must join. */
  Optional<Pending> take(Symbol symbol) {
    Optional<Pending> subquery = Optional.ofNullable(pending.get(symbol));
    subquery.ifPresent(found -> found.results().forEach(pending::remove));
    return subquery;
  }

  /** The semi or anti join that keeps the same rows as a term of a filter, if there is one. */
  Optional<Pending> takeAsFilter(Expr term) {
    Expr tested =
        term instanceof Not not ? not.operand() : marks.containsKey(term) ? marks.get(term) : term;
    Pending subquery = pending.get(tested);
    if (subquery == null || subquery.kind() != JoinKind.MARK) {
      return Optional.empty();
    }
    pending.remove(tested);
    JoinKind kind = term instanceof Not ? JoinKind.ANTI : JoinKind.SEMI;
    return Optional.of(new Pending(kind, subquery.plan(), subquery.condition(), List.of()));
  }

  /** The terms of a condition, by whether they read a subquery. */
  public Map<Boolean, List<Expr>> splitByNeed(Expr condition) {
    return Exprs.conjuncts(condition).stream()
        .collect(Collectors.partitioningBy(term -> !readBy(term).isEmpty()));
  }

  /** The results of subqueries that an expression reads. */
  public List<Symbol> readBy(Expr expr) {
    return Exprs.symbols(expr).stream().filter(pending::containsKey).toList();
  }

  /** Whether a symbol is one of the columns, or stands for a subquery that depends on them. */
  public boolean dependsOn(Symbol symbol, Set<Symbol> columns) {
    Pending subquery = pending.get(symbol);
    if (subquery == null) {
      return columns.contains(symbol);
    }
    return Items.concat(Plans.freeSymbols(subquery.plan()), Exprs.symbols(subquery.condition()))
        .stream()
        .anyMatch(read -> dependsOn(read, columns));
  }
}
