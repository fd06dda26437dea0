package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives weaker conditions from a condition, such as which columns it needs to be non-null. */
final class Implications {

  private Implications() {}

  /** Whether the conditions drop every row in which all of the columns are NULL. */
  static boolean rejectNulls(List<Expr> conditions, Collection<Symbol> columns) {
    return conditions.stream().anyMatch(condition -> rejectsNulls(condition, columns));
  }

  /** What a disjunction demands of one side, if each of its terms demands something. */
  static Optional<Expr> onSide(Expr condition, Set<Symbol> side) {
    if (!(condition instanceof Or or)) {
      return Optional.empty();
    }
    List<Expr> demands =
        Items.map(
            or.terms(),
            term ->
                Exprs.and(
                    Exprs.conjuncts(term).stream()
                        .filter(
                            part ->
                                Exprs.readsOnly(part, side) && testedValue(part) instanceof Symbol)
                        .toList()));
    return demands.contains(Literal.TRUE) ? Optional.empty() : Optional.of(Exprs.or(demands));
  }

  /** The conditions that compare {@code known} with constants, said of {@code equal}. */
  static List<Expr> acrossEquality(List<Expr> conditions, Expr known, Expr equal) {
    return conditions.stream()
        .filter(condition -> known.equals(testedValue(condition)))
        .map(condition -> Exprs.replace(condition, Map.of(known, equal)))
        .toList();
  }

  /** The one value that a condition tests against constants. Such a test cannot fail on any row. */
  private static @Nullable Expr testedValue(Expr condition) {
    if (condition instanceof Not not) {
      return testedValue(not.operand());
    }
    if (condition instanceof Symbol) {
      return condition;
    }
    boolean isTest =
        condition instanceof Comparison
            || condition instanceof InList
            || condition instanceof IsNull
            || condition instanceof KeyFilter
            || condition instanceof Call call
                && call.is(BuiltIn.LIKE)
                && call.arguments().size() == 2;
    List<Expr> variable =
        condition.children().stream().filter(child -> !(child instanceof Literal)).toList();
    return isTest && variable.size() == 1 ? variable.get(0) : null;
  }

  private static boolean rejectsNulls(Expr condition, Collection<Symbol> columns) {
    if (condition instanceof And and) {
      return rejectNulls(and.terms(), columns);
    }
    if (condition instanceof Or or) {
      return or.terms().stream().allMatch(term -> rejectsNulls(term, columns));
    }
    if (condition instanceof Not not && not.operand() instanceof IsNull test) {
      return isNull(test.operand(), columns);
    }
    if (condition instanceof AnyElement any) {
      return isNull(any.list(), columns) || rejectsNulls(any.test(), columns);
    }
    if (condition instanceof Coalesce coalesce && coalesce.operands().size() == 2) {
      return coalesce.operands().get(1).equals(Literal.FALSE)
          && isNull(coalesce.operands().get(0), columns);
    }
    return isNull(condition instanceof KeyFilter hint ? hint.key() : condition, columns);
  }

  private static boolean isNull(Expr expr, Collection<Symbol> columns) {
    if (expr instanceof Symbol symbol) {
      return columns.contains(symbol);
    }
    if (expr instanceof InList in) {
      return !in.candidates().isEmpty() && isNull(in.operand(), columns);
    }
    boolean strict =
        expr instanceof Cast
            || expr instanceof Not
            || expr instanceof Comparison comparison && !comparison.operator().seesNulls()
            || expr instanceof Call call && call.has(Trait.STRICT);
    return strict && expr.children().stream().anyMatch(child -> isNull(child, columns));
  }
}
