package io.flatql.es.pushdown;

import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Restates conditions in the few forms that are translated. Each has the same three truth values.
 */
final class Conditions {
  private Conditions() {}

  /** The condition with its outermost operator restated. */
  static Expr restate(Expr condition) {
    if (condition instanceof Comparison comparison) {
      return comparison(comparison.left() instanceof Literal ? comparison.flipped() : comparison);
    }
    if (condition instanceof InList in && in.candidates().stream().anyMatch(Conditions::isNull)) {
      List<Expr> known = in.candidates().stream().filter(value -> !isNull(value)).toList();
      return new Or(List.of(new InList(in.operand(), known), Literal.nullOf(ScalarType.BOOLEAN)));
    }
    if (condition instanceof Or or) {
      return withInLists(or);
    }
    if (condition instanceof Call call
        && call.is(BuiltIn.LIST_CONTAINS)
        && call.arguments().get(1) instanceof Literal value
        && !value.isNull()) {
      Symbol element = new Symbol("element", value.type());
      return new AnyElement(call.arguments().get(0), element, Comparison.equal(element, value));
    }
    return condition;
  }

  private static Expr comparison(Comparison comparison) {
    Expr operand = comparison.left();
    Expr equal = Comparison.equal(operand, comparison.right());
    if (comparison.operator() == Comparison.Operator.NOT_EQUAL) {
      return new Not(equal);
    }
    if (!comparison.operator().seesNulls() || !(comparison.right() instanceof Literal value)) {
      return comparison;
    }
    Expr isNull = new IsNull(operand);
    Expr same = value.isNull() ? isNull : new And(List.of(new Not(isNull), equal));
    return comparison.operator() == Comparison.Operator.DISTINCT ? new Not(same) : same;
  }

  /** Equalities on one operand take one clause as a list, however many they are. */
  private static Expr withInLists(Or or) {
    Map<Expr, List<Expr>> candidates = new LinkedHashMap<>();
    List<Expr> terms = new ArrayList<>();
    for (Expr term : or.terms()) {
      if (term instanceof Comparison comparison
          && comparison.operator() == Comparison.Operator.EQUAL
          && comparison.right() instanceof Literal value) {
        candidates.computeIfAbsent(comparison.left(), operand -> new ArrayList<>()).add(value);
      } else {
        terms.add(term);
      }
    }
    candidates.forEach((operand, values) -> terms.add(new InList(operand, values)));
    return new Or(terms);
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Literal literal && literal.isNull();
  }
}
