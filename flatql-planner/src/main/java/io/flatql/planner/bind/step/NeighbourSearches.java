package io.flatql.planner.bind.step;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Unnest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The {@code knn} calls of one WHERE clause. Each becomes a top-N of its table, below the joins, so
 * that no later condition or join key can get inside it.
 *
 * <pre>
 * a JOIN b WHERE knn(a.v, x, 5) AND a.p AND b.q
 * becomes   Filter(b.q, Limit[5](Sort[_score DESC](Filter(knn AND a.p, a))) JOIN b)
 * </pre>
 */
public final class NeighbourSearches {
  /**
   * One call.
   *
   * @param condition the table's predicate, inside a COALESCE if an outer join can pad the table
   */
  private record Search(Expr condition, Symbol score, long k, Span span) {
    Symbol predicate() {
      return Exprs.symbols(condition).iterator().next();
    }
  }

  private final Map<Symbol, Search> byScore = new LinkedHashMap<>();
  private final PendingSubqueries subqueries;
  private final Function<PlanNode, PlanBuilder> pipelines;
  private final Functions functions;

  public NeighbourSearches(
      PendingSubqueries subqueries,
      Function<PlanNode, PlanBuilder> pipelines,
      Functions functions) {
    this.subqueries = subqueries;
    this.pipelines = pipelines;
    this.functions = functions;
  }

  public void add(Expr condition, Symbol score, long k, Span span) {
    Search earlier = byScore.put(score, new Search(condition, score, k, span));
    if (earlier != null && !earlier.condition().equals(condition)) {
      throw BindErrors.invalid(
          "A table can have only one knn. Write a CTE for each, and join them", span);
    }
  }

  /** Applies the searches of a WHERE clause, and returns what is left of its condition. */
  public Expr plan(Expr where, PlanBuilder pipeline) {
    if (byScore.isEmpty()) {
      return where;
    }
    List<Expr> terms = new ArrayList<>();
    Exprs.conjuncts(where)
        .forEach(term -> terms.addAll(Exprs.conjuncts(withoutConstantOptions(term))));
    for (Search search : byScore.values()) {
      boolean isRequired = terms.removeIf(search.condition()::equals);
      if (Exprs.symbols(terms).contains(search.predicate())) {
        throw BindErrors.invalid(
            "knn must be joined to the rest of WHERE by AND. To combine it with another search, write a CTE for each, and join them",
            search.span());
      }
      if (isRequired) {
        Set<Symbol> all = Set.copyOf(pipeline.plan().outputs());
        pipeline.add(
            from -> atTable(from, search.score(), table -> nearest(table, search, terms, all)));
      }
    }
    return Exprs.and(terms);
  }

  /** Settles the usual optional filter, {@code :vector IS NULL OR knn(...)}. */
  private Expr withoutConstantOptions(Expr term) {
    if (!(term instanceof Or or)) {
      return term;
    }
    List<Expr> options =
        Items.map(
            or.terms(), option -> Exprs.isConstant(option) ? functions.evaluate(option) : option);
    return options.contains(Literal.TRUE)
        ? Literal.TRUE
        : Exprs.or(options.stream().filter(option -> !(option instanceof Literal)).toList());
  }

  /** The nearest rows of the table. The terms that they are chosen by leave the list. */
  private PlanNode nearest(PlanNode table, Search search, List<Expr> terms, Set<Symbol> all) {
    Set<Symbol> own = new HashSet<>(table.outputs());
    own.remove(search.score());
    Set<Symbol> others = new HashSet<>(all);
    others.removeAll(own);
    List<Expr> inside = terms.stream().filter(term -> readsOnly(term, own, others)).toList();
    terms.removeAll(inside);
    if (!search.condition().equals(search.predicate())) {
      terms.add(new Not(new IsNull(search.score())));
    }
    PlanBuilder rows = pipelines.apply(table);
    rows.filter(Exprs.and(Items.concat(List.of(search.predicate()), inside)));
    return new Limit(
        new Sort(rows.plan(), List.of(new SortKey(search.score(), true, false))), search.k(), 0);
  }

  private boolean readsOnly(Expr term, Set<Symbol> own, Set<Symbol> others) {
    List<Symbol> results = subqueries.readBy(term);
    return Exprs.symbols(term).stream()
        .allMatch(
            read ->
                own.contains(read)
                    || (results.contains(read) && !subqueries.dependsOn(read, others)));
  }

  /** The plan, with a change to the input of its joins that has the column. */
  private static PlanNode atTable(PlanNode plan, Symbol column, UnaryOperator<PlanNode> change) {
    return isJoined(plan)
        ? plan.mapChildren(
            child -> child.outputs().contains(column) ? atTable(child, column, change) : child)
        : change.apply(plan);
  }

  private static boolean isJoined(PlanNode plan) {
    return plan instanceof LogicalJoin
        || plan instanceof AsofJoin
        || plan instanceof Unnest
        || (plan instanceof Filter filter && isJoined(filter.input()));
  }
}
