package io.flatql.es.pushdown;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Restates conditions in the few forms that are translated. Each has the same three truth values.
 */
final class Conditions {
  private static final int MOST_BRANCH_PARTS = 64;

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
    return condition instanceof Call call && call.arguments().size() == 2
        ? listSearch(call)
        : condition;
  }

  /** Whether the expression combines or tests values, as a boolean column or constant does not. */
  static boolean isCondition(Expr expr) {
    return expr.type() == ScalarType.BOOLEAN
        && !(expr instanceof Symbol || expr instanceof Literal);
  }

  /**
   * A test of a CASE or a COALESCE, as a CASE that has the test in each branch. Null if it has
   * neither, or so many that the branches would multiply.
   */
  static @Nullable Case asBranches(Expr test) {
    List<Expr> choices = new ArrayList<>();
    findChoices(test, choices);
    if (choices.isEmpty()
        || choices.stream()
                .mapToDouble(choice -> choice.children().size())
                .reduce(1, (a, b) -> a * b)
            > MOST_BRANCH_PARTS) {
      return null;
    }
    Expr choice = choices.get(0);
    Case branches = choice instanceof Case written ? written : firstPresent(choice.children());
    UnaryOperator<Expr> tested = result -> Exprs.replace(test, Map.of(choice, result));
    return new Case(
        Items.map(
            branches.branches(),
            when -> new Case.When(when.condition(), tested.apply(when.result()))),
        tested.apply(branches.otherwise()));
  }

  private static void findChoices(Expr expr, List<Expr> found) {
    if (expr instanceof Case || expr instanceof Coalesce) {
      found.add(expr);
    }
    if (!(expr instanceof AnyElement)) {
      expr.children().forEach(child -> findChoices(child, found));
    }
  }

  private static Case firstPresent(List<Expr> operands) {
    int last = operands.size() - 1;
    return new Case(
        Items.map(
            operands.subList(0, last),
            (Expr operand) -> new Case.When(new Not(new IsNull(operand)), operand)),
        operands.get(last));
  }

  /** A search of a list for constants, as tests of its elements. */
  private static Expr listSearch(Call call) {
    boolean isSwapped = call.is(BuiltIn.LIST_HAS_ANY) && call.arguments().get(0) instanceof Literal;
    Expr list = call.arguments().get(isSwapped ? 1 : 0);
    if (!(list.type() instanceof ListType type
        && call.arguments().get(isSwapped ? 0 : 1) instanceof Literal sought
        && !sought.isNull())) {
      return call;
    }
    Symbol element = new Symbol("element", type.element());
    if (call.is(BuiltIn.LIST_CONTAINS)) {
      return new AnyElement(list, element, Comparison.equal(element, sought));
    }
    if (!(sought.value() instanceof List<?> all
        && (call.is(BuiltIn.LIST_HAS_ANY) || call.is(BuiltIn.LIST_HAS_ALL)))) {
      return call;
    }
    List<Expr> values =
        all.stream()
            .filter(Objects::nonNull)
            .<Expr>map(value -> new Literal(value, element.type()))
            .toList();
    if (values.isEmpty()) {
      return call;
    }
    return call.is(BuiltIn.LIST_HAS_ANY)
        ? new AnyElement(list, element, new InList(element, values))
        : new And(
            Items.map(
                values,
                (Expr value) -> new AnyElement(list, element, Comparison.equal(element, value))));
  }

  private static Expr comparison(Comparison comparison) {
    Expr operand = comparison.left();
    if (operand.type() instanceof StructType) {
      return RowComparisons.byMembers(comparison);
    }
    if (isCondition(operand)
        && comparison.operator() == Comparison.Operator.EQUAL
        && comparison.right() instanceof Literal other
        && other.value() instanceof Boolean holds) {
      return new And(List.of(holds ? operand : new Not(operand)));
    }
    Expr equal = Comparison.equal(operand, comparison.right());
    if (comparison.operator() == Comparison.Operator.NOT_EQUAL) {
      return new Not(equal);
    }
    if (!comparison.operator().seesNulls() || !(comparison.right() instanceof Literal value)) {
      return comparison;
    }
    if (isCondition(operand) && !value.isNull()) {
      Expr holds = Case.of(equal, Literal.TRUE, Literal.FALSE);
      return comparison.operator() == Comparison.Operator.DISTINCT ? new Not(holds) : holds;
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
