package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.Trait;
import io.flatql.planner.plan.PlanMapper;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Folds constants with the engine's own evaluator, and tidies logic so that conditions can move.
 */
final class Simplifier {

  private final Functions functions;
  private final Runnable checkpoint;

  Simplifier(Functions functions, Runnable checkpoint) {
    this.checkpoint = checkpoint;
    this.functions = functions;
  }

  PlanNode simplify(PlanNode plan) {
    return plan.map(new PlanMapper(this::simplify, this::simplify, UnaryOperator.identity()));
  }

  Expr simplify(Expr original) {
    if (original instanceof Symbol || original instanceof Literal) {
      return original;
    }
    checkpoint.run();
    Expr expr = original.mapChildren(this::simplify);
    if (expr instanceof And and) {
      Expr flat = Exprs.and(and.terms());
      return Exprs.conjuncts(flat).contains(Literal.FALSE) ? Literal.FALSE : flat;
    }
    if (expr instanceof Or or) {
      return or.terms().contains(Literal.TRUE) ? Literal.TRUE : factorOut(Exprs.or(or.terms()));
    }
    if (expr instanceof KeyFilter
        || expr instanceof Call call && (call.has(Trait.GENERATOR) || call.has(Trait.VOLATILE))) {
      return expr;
    }
    if (expr.children().stream().allMatch(Literal.class::isInstance)) {
      return fold(expr);
    }
    if (expr instanceof Case choice) {
      return withoutSettledBranches(choice);
    }
    if (expr instanceof Coalesce coalesce) {
      return withoutSettledOperands(coalesce);
    }
    if (expr instanceof Not not) {
      return negate(not.operand());
    }
    if (expr instanceof Comparison comparison && !comparison.operator().seesNulls()) {
      boolean withNull =
          comparison.children().stream()
              .anyMatch(side -> side instanceof Literal literal && literal.isNull());
      return withNull ? Literal.nullOf(ScalarType.BOOLEAN) : expr;
    }
    return expr;
  }

  private static Expr withoutSettledBranches(Case choice) {
    List<Case.When> open = new ArrayList<>();
    Expr otherwise = choice.otherwise();
    for (Case.When when : choice.branches()) {
      if (when.condition().equals(Literal.TRUE)) {
        otherwise = when.result();
        break;
      }
      if (!(when.condition() instanceof Literal)) {
        open.add(when);
      }
    }
    return open.isEmpty() ? otherwise : new Case(open, otherwise);
  }

  /** Some operand is not a literal, or the whole would have been folded. */
  private static Expr withoutSettledOperands(Coalesce coalesce) {
    List<Expr> open = new ArrayList<>();
    for (Expr operand : coalesce.operands()) {
      if (!(operand instanceof Literal literal)) {
        open.add(operand);
      } else if (!literal.isNull()) {
        open.add(literal);
        break;
      }
    }
    return open.size() == 1 ? open.get(0) : new Coalesce(open);
  }

  private Expr fold(Expr constant) {
    try {
      return functions.evaluate(constant);
    } catch (QueryException failsWhenReached) {
      // It may stand in a branch that no row takes, so it must not fail the statement yet.
      return constant;
    }
  }

  private Expr negate(Expr operand) {
    if (operand instanceof Not not) {
      return not.operand();
    }
    if (operand instanceof Comparison comparison) {
      return new Comparison(comparison.operator().negated(), comparison.left(), comparison.right());
    }
    if (operand instanceof Or or) {
      return Exprs.and(Items.map(or.terms(), this::negate));
    }
    return new Not(operand);
  }

  /** {@code (a AND b) OR (a AND c)} is {@code a AND (b OR c)}, which may reveal a join key. */
  private static Expr factorOut(Expr expr) {
    if (!(expr instanceof Or or)) {
      return expr;
    }
    Set<Expr> common = new LinkedHashSet<>(Exprs.conjuncts(or.terms().get(0)));
    or.terms().forEach(term -> common.retainAll(Exprs.conjuncts(term)));
    if (common.isEmpty()) {
      return or;
    }
    List<Expr> rests =
        Items.map(
            or.terms(),
            term ->
                Exprs.and(
                    Exprs.conjuncts(term).stream()
                        .filter(part -> !common.contains(part))
                        .toList()));
    return Exprs.and(
        Exprs.and(common), rests.contains(Literal.TRUE) ? Literal.TRUE : Exprs.or(rests));
  }
}
