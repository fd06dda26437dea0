package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import java.util.Optional;

/**
 * Gives a join on any of several columns a key that can be hashed: the list of those columns.
 *
 * <pre>
 * l.k = r.a OR l.k = r.b   becomes   l.k = any element of [r.a, r.b]
 * list_contains(r.a, l.k)  becomes   l.k = any element of r.a
 * l.j = r.a OR l.k = r.b   stays: no one value is looked up
 * </pre>
 */
final class AlternativeKeys {
  private final Functions functions;

  AlternativeKeys(Functions functions) {
    this.functions = functions;
  }

  PlanNode apply(PlanNode original) {
    PlanNode plan = original.mapChildren(this::apply);
    if (!(plan instanceof LogicalJoin join)) {
      return plan;
    }
    List<Symbol> left = join.left().outputs();
    List<Symbol> right = join.right().outputs();
    List<Expr> terms =
        Items.map(
            Exprs.conjuncts(join.condition()),
            term ->
                asListKey(term, left, right).or(() -> asListKey(term, right, left)).orElse(term));
    return join.with(join.left(), join.right(), Exprs.and(terms));
  }

  private Optional<Expr> asListKey(Expr term, List<Symbol> valueSide, List<Symbol> listSide) {
    if (term instanceof Call call && call.is(BuiltIn.LIST_CONTAINS)) {
      Expr list = call.arguments().get(0);
      Expr value = call.arguments().get(1);
      return Exprs.readsOnly(list, listSide) && Exprs.readsOnly(value, valueSide)
          ? Optional.of(anyEqual(list, value))
          : Optional.empty();
    }
    List<Expr> alternatives = alternatives(term);
    List<Comparison> equalities =
        alternatives.stream()
            .flatMap(alternative -> JoinKeys.across(alternative, valueSide, listSide).stream())
            .filter(comparison -> comparison.operator() == Comparison.Operator.EQUAL)
            .toList();
    if (equalities.size() < Math.max(2, alternatives.size())
        || equalities.stream().map(Comparison::left).distinct().count() > 1) {
      return Optional.empty();
    }
    Expr value = equalities.get(0).left();

    Expr list = functions.scalar(BuiltIn.LIST_VALUE, Items.map(equalities, Comparison::right));
    return Optional.of(anyEqual(list, value));
  }

  private static Expr anyEqual(Expr list, Expr value) {
    Symbol element = new Symbol("element", value.type());
    return new AnyElement(list, element, Comparison.equal(element, value));
  }

  private static List<Expr> alternatives(Expr term) {
    if (term instanceof InList in) {
      return Items.map(in.candidates(), candidate -> Comparison.equal(in.operand(), candidate));
    }
    return term instanceof Or or ? or.terms() : List.of();
  }
}
