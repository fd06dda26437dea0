package io.flatql.planner.bind.from;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.typing.Comparisons;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds one join. Its right side may name the columns of its left side. */
public final class JoinBinder {
  private final SqlTable.Join join;
  private final BindContext binding;
  private final BoundFrom left;
  private final BoundFrom right;
  private final QueryBlock block;

  /** Both sides' columns, with those of USING merged. */
  private Scope scope;

  public JoinBinder(SqlTable.Join join, Environment environment) {
    this(join, environment, new FromBinder(environment).bind(join.left()));
  }

  private JoinBinder(SqlTable.Join join, Environment environment, BoundFrom left) {
    this(
        join,
        environment,
        left,
        new FromBinder(
                environment.inside(new QueryBlock(environment, left.scope()).in(ClauseKind.FROM)))
            .bind(join.right()));
  }

  /** For sides that are already bound. */
  public JoinBinder(SqlTable.Join join, Environment environment, BoundFrom left, BoundFrom right) {
    this.join = join;
    this.binding = environment.binding();
    this.left = left;
    this.right = right;
    this.scope = left.scope().and(right.scope());
    this.block = new QueryBlock(environment, scope);
  }

  public BoundFrom bind() {
    Expr condition = bindCriteria();
    SqlExpression matchCondition = join.matchCondition();
    Expr match =
        matchCondition == null
            ? Literal.TRUE
            : block.in(ClauseKind.JOIN).bindCondition(matchCondition);
    SqlTable.JoinKind kind = join.kind();
    PlanNode plan =
        kind == SqlTable.JoinKind.INNER && !join.asOf()
            ? inner(condition)
            : sided(condition, match);
    if (kind == SqlTable.JoinKind.LEFT || kind == SqlTable.JoinKind.FULL) {
      right.scope().sources().forEach(TableSource::pad);
    }
    if (kind == SqlTable.JoinKind.RIGHT || kind == SqlTable.JoinKind.FULL) {
      left.scope().sources().forEach(TableSource::pad);
    }
    boolean keepsLeftOnly = kind == SqlTable.JoinKind.SEMI || kind == SqlTable.JoinKind.ANTI;
    return new BoundFrom(binding.limits.checked(plan), keepsLeftOnly ? left.scope() : scope);
  }

  private Expr bindCriteria() {
    if (join.criteria() instanceof SqlTable.Criteria.On on) {
      return block.in(ClauseKind.JOIN).bindCondition(on.condition());
    }
    if (join.criteria() instanceof SqlTable.Criteria.Using using) {
      return using(using.columns());
    }
    if (join.criteria() instanceof SqlTable.Criteria.Natural) {
      Set<String> rightNames =
          new HashSet<>(Items.map(right.scope().columnNames(), Identifiers::folded));
      List<String> common =
          left.scope().columnNames().stream()
              .filter(name -> rightNames.contains(Identifiers.folded(name)))
              .toList();
      if (common.isEmpty()) {
        throw BindErrors.invalid(
            "The sides of this NATURAL JOIN share no column. Use CROSS JOIN for all pairs",
            join.span());
      }
      return using(Items.map(common, Identifier::of));
    }
    return Literal.TRUE;
  }

  /** In an ASOF join with no MATCH_CONDITION, the last column is the one compared by order. */
  private Expr using(List<Identifier> names) {
    List<Expr> terms = new ArrayList<>();
    Set<ScopeColumn> joined = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      ScopeColumn leftColumn = column(left.scope(), names.get(i));
      ScopeColumn rightColumn = column(right.scope(), names.get(i));
      if (joined.add(leftColumn)) {
        boolean isMatch = join.asOf() && join.matchCondition() == null && i == names.size() - 1;
        Expr term =
            new Comparisons(binding)
                .compare(
                    isMatch ? Comparison.Operator.GREATER_OR_EQUAL : Comparison.Operator.EQUAL,
                    leftColumn.value(),
                    rightColumn.value());
        terms.add(term);
        scope = scope.merging(leftColumn, rightColumn, merged(leftColumn, rightColumn, term));
      }
    }
    return Exprs.and(terms);
  }

  private static ScopeColumn column(Scope side, Identifier name) {
    return BindErrors.at(name.span(), () -> side.find(name.text()))
        .orElseThrow(() -> BindErrors.unknownColumn(name.text(), side.columnNames(), name.span()));
  }

  private ScopeColumn merged(ScopeColumn leftColumn, ScopeColumn rightColumn, Expr term) {
    if (join.kind() != SqlTable.JoinKind.FULL) {
      return join.kind() == SqlTable.JoinKind.RIGHT ? rightColumn : leftColumn;
    }
    List<Expr> sides =
        term instanceof Comparison
            ? term.children()
            : List.of(leftColumn.value(), rightColumn.value());
    Expr either = new Coalesce(Coercions.unify(sides));
    return new ScopeColumn(leftColumn.name(), () -> either);
  }

  private PlanNode inner(Expr condition) {
    Map<Boolean, List<Expr>> terms = block.subqueries.splitByNeed(condition);
    List<Expr> plain = terms.getOrDefault(false, List.of());
    PlanNode pairs =
        right.plan() instanceof Unnest unnest
                && unnest.input().equals(Values.ONE_ROW)
                && !Exprs.symbols(unnest.lists().values()).isEmpty()
            ? Filter.of(new Unnest(left.plan(), unnest.lists(), unnest.ordinal()), plain)
            : new LogicalJoin(JoinKind.INNER, left.plan(), right.plan(), Exprs.and(plain));
    PlanBuilder pipeline = block.pipeline(pairs);
    pipeline.filter(Exprs.and(terms.getOrDefault(true, List.of())));
    return pipeline.plan();
  }

  /** A join whose condition cannot be applied afterwards: its subqueries join one of the sides. */
  private PlanNode sided(Expr condition, Expr match) {
    boolean swaps = join.kind() == SqlTable.JoinKind.RIGHT && !join.asOf();
    PlanBuilder first = block.pipeline(swaps ? right.plan() : left.plan());
    PlanBuilder second = block.pipeline(swaps ? left.plan() : right.plan());
    if (swaps) {
      checkIndependent(left.plan(), right.plan());
    }
    for (Symbol subquery : block.subqueries.readBy(Exprs.and(condition, match))) {
      boolean readsSecond =
          block.subqueries.dependsOn(subquery, new HashSet<>(second.plan().outputs()));
      (readsSecond ? second : first).ready(subquery);
    }
    if (join.asOf() || join.kind() == SqlTable.JoinKind.FULL) {
      checkIndependent(first.plan(), second.plan());
    }
    if (join.asOf()) {
      return AsofJoins.plan(join, first.plan(), second.plan(), condition, match);
    }
    JoinKind kind = swaps ? JoinKind.LEFT : JoinKind.valueOf(join.kind().name());
    return new LogicalJoin(kind, first.plan(), second.plan(), condition);
  }

  private void checkIndependent(PlanNode first, PlanNode second) {
    if (!Collections.disjoint(Plans.freeSymbols(second), first.outputs())) {
      throw BindErrors.unsupported(
          "In a RIGHT, FULL or ASOF join, a subquery that ties the right side to the left",
          join.span());
    }
  }
}
