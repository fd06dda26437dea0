package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Moves conditions into and below a join, infers them across its equalities, and tightens an outer
 * join whose unmatched rows they would drop.
 *
 * <pre>
 * Filter(r.x = 1, LEFT(l, r))       becomes   INNER(l, Filter(r.x = 1, r))
 * Filter(r.x IS NULL, LEFT(l, r))   stays: below, it would make unmatched rows
 * </pre>
 */
final class JoinFilters {
  private final PushDownFilters filters;
  private final List<Expr> toLeft = new ArrayList<>();
  private final List<Expr> toRight = new ArrayList<>();

  JoinFilters(PushDownFilters filters) {
    this.filters = filters;
  }

  PlanNode push(LogicalJoin original, List<Expr> conditions) {
    Optional<PlanNode> filtering = asFilteringJoin(original, conditions);
    if (filtering.isPresent()) {
      return filters.push(filtering.get(), conditions);
    }
    LogicalJoin join = tightened(original, conditions);
    if (join.kind() == JoinKind.FULL) {
      return PushDownFilters.stopAt(join.mapChildren(filters::apply), conditions);
    }
    Set<Symbol> left = new HashSet<>(join.left().outputs());
    Set<Symbol> right = new HashSet<>(join.right().outputs());
    List<Expr> on = Exprs.conjuncts(join.condition());
    List<Expr> above = conditions;
    if (join.kind() == JoinKind.INNER) {
      on = Items.concat(on, conditions);
      above = List.of();
    }
    above = take(above, left, toLeft);
    if (!join.kind().keepsUnmatchedLeft()) {
      on = take(on, left, toLeft);
    }
    on = take(on, right, toRight);
    on.removeIf(KeyFilter.class::isInstance);
    infer(JoinKeys.of(Exprs.and(on), left, right), !join.kind().keepsUnmatchedLeft());
    return PushDownFilters.stopAt(
        join.with(
            filters.push(join.left(), toLeft), filters.push(join.right(), toRight), Exprs.and(on)),
        above);
  }

  /** A condition on the right side stays above: it applies after the nearest row is chosen. */
  PlanNode push(AsofJoin join, List<Expr> conditions) {
    if (join.kind() == JoinKind.FULL) {
      return PushDownFilters.stopAt(join.mapChildren(filters::apply), conditions);
    }
    Set<Symbol> left = new HashSet<>(join.left().outputs());
    Set<Symbol> right = new HashSet<>(join.right().outputs());
    List<Expr> above = take(conditions, left, toLeft);
    Expr on = Exprs.and(take(Exprs.conjuncts(join.condition()), right, toRight));
    infer(JoinKeys.of(on, left, right), false);
    return PushDownFilters.stopAt(
        join.with(filters.push(join.left(), toLeft), filters.push(join.right(), toRight), on),
        above);
  }

  /** Moves what can be said of one side alone into {@code taken}, and returns what must stay. */
  private static List<Expr> take(List<Expr> conditions, Set<Symbol> side, List<Expr> taken) {
    List<Expr> staying = new ArrayList<>();
    for (Expr condition : conditions) {
      if (Exprs.readsOnly(condition, side)) {
        taken.add(condition);
      } else {
        staying.add(condition);
        Implications.onSide(condition, side).ifPresent(taken::add);
      }
    }
    return staying;
  }

  private void infer(JoinKeys keys, boolean bothWays) {
    List<Expr> knownLeft = List.copyOf(toLeft);
    List<Expr> knownRight = List.copyOf(toRight);
    for (Comparison key : keys.keys()) {
      toRight.addAll(Implications.acrossEquality(knownLeft, key.left(), key.right()));
      if (bothWays) {
        toLeft.addAll(Implications.acrossEquality(knownRight, key.right(), key.left()));
      }
    }
  }

  private static LogicalJoin tightened(LogicalJoin join, List<Expr> conditions) {
    if (join.kind() != JoinKind.LEFT && join.kind() != JoinKind.FULL) {
      return join;
    }
    boolean keepLeft = !Implications.rejectNulls(conditions, join.right().outputs());
    boolean keepRight =
        join.kind() == JoinKind.FULL
            && !Implications.rejectNulls(conditions, join.left().outputs());
    if (keepRight) {
      return keepLeft
          ? join
          : new LogicalJoin(JoinKind.LEFT, join.right(), join.left(), join.condition());
    }
    return new LogicalJoin(
        keepLeft ? JoinKind.LEFT : JoinKind.INNER, join.left(), join.right(), join.condition());
  }

  /** The semi or anti join that a join amounts to under conditions that test only for a match. */
  private static Optional<PlanNode> asFilteringJoin(LogicalJoin join, List<Expr> conditions) {
    Symbol mark = join.mark();
    if (mark != null && (conditions.contains(mark) || conditions.contains(new Not(mark)))) {
      boolean matched = conditions.contains(mark);
      return Optional.of(
          filtering(join, matched, Map.of(mark, matched ? Literal.TRUE : Literal.FALSE)));
    }
    List<Symbol> right = join.right().outputs();
    boolean wantsUnmatched =
        join.kind() == JoinKind.LEFT
            && conditions.stream()
                .anyMatch(
                    condition ->
                        condition instanceof IsNull test
                            && test.operand() instanceof Symbol column
                            && right.contains(column)
                            && Implications.rejectNulls(
                                Exprs.conjuncts(join.condition()), List.of(column)));
    if (!wantsUnmatched) {
      return Optional.empty();
    }
    // The right side's symbols are defined anew above the join, so it needs others of its own.
    PlanWithOutputs renamed = Plans.copy(new PlanWithOutputs(join.right(), right));
    LogicalJoin anti =
        join.with(
            join.left(),
            renamed.plan(),
            Exprs.replace(join.condition(), Plans.zip(right, renamed.columns())));
    return Optional.of(
        filtering(
            anti,
            false,
            Plans.zip(right, Items.map(right, column -> Literal.nullOf(column.type())))));
  }

  private static PlanNode filtering(
      LogicalJoin join, boolean matched, Map<Symbol, Expr> constants) {
    return Project.extending(
        new LogicalJoin(
            matched ? JoinKind.SEMI : JoinKind.ANTI, join.left(), join.right(), join.condition()),
        constants);
  }
}
