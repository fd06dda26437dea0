package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Or;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import java.util.List;

/**
 * Recognises an equality that is spelled out to match NULLs too, so that it can key a join. The two
 * forms differ only in giving NULL or FALSE, which a condition treats alike.
 *
 * <pre>
 * l.k = r.k OR (l.k IS NULL AND r.k IS NULL)   becomes   l.k IS NOT DISTINCT FROM r.k
 * l.k = r.k OR l.k IS NULL                     stays: a NULL matches every row
 * </pre>
 */
final class NullSafeKeys {
  private NullSafeKeys() {}

  static PlanNode apply(PlanNode original) {
    PlanNode plan = original.mapChildren(NullSafeKeys::apply);
    if (plan instanceof Filter filter) {
      return new Filter(filter.input(), rewrite(filter.condition()));
    } else if (plan instanceof AsofJoin join) {
      return join.with(join.left(), join.right(), rewrite(join.condition()));
    }
    return plan instanceof LogicalJoin join
        ? join.with(join.left(), join.right(), rewrite(join.condition()))
        : plan;
  }

  private static Expr rewrite(Expr condition) {
    return Exprs.and(Items.map(Exprs.conjuncts(condition), NullSafeKeys::rewriteTerm));
  }

  private static Expr rewriteTerm(Expr term) {
    if (term instanceof Or or && or.terms().size() == 2) {
      for (int i = 0; i < 2; i++) {
        if (or.terms().get(i) instanceof Comparison test
            && test.operator() == Comparison.Operator.EQUAL
            && saysBothAreNull(or.terms().get(1 - i), test)) {
          return Comparison.notDistinct(test.left(), test.right());
        }
      }
    }
    return term;
  }

  private static boolean saysBothAreNull(Expr condition, Comparison test) {
    List<Expr> terms = Exprs.conjuncts(condition);
    return terms.size() == 2
        && test.children().stream().noneMatch(Exprs::isConstant)
        && ((saysIsNull(terms.get(0), test.left()) && saysIsNull(terms.get(1), test.right()))
            || (saysIsNull(terms.get(1), test.left()) && saysIsNull(terms.get(0), test.right())));
  }

  private static boolean saysIsNull(Expr term, Expr value) {
    return term.equals(new IsNull(value))
        || (value instanceof Cast cast
            && cast.onFailure() != Cast.OnFailure.NULL
            && (cast.type().isNumeric()
                ? cast.operand().type().isNumeric()
                : cast.type().isTimestamp())
            && saysIsNull(term, cast.operand()));
  }
}
