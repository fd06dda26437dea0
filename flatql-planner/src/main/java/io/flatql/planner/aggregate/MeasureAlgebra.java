package io.flatql.planner.aggregate;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.Nulls;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Takes the argument of an aggregate apart, into measures of simpler values under conditions. Each
 * method gives terms over one partial row, which the final step adds up or compares.
 */
final class MeasureAlgebra {
  /** One way through a CASE: the value, and the conditions under which it is taken. */
  private record Branch(Expr value, List<Expr> conditions) {}

  private final PartialMeasures measures;
  private final boolean prefersColumns;
  private final Functions functions;
  private final List<Expr> overflowChecks = new ArrayList<>();

  MeasureAlgebra(PartialMeasures measures, boolean prefersColumns, Functions functions) {
    this.measures = measures;
    this.prefersColumns = prefersColumns;
    this.functions = functions;
  }

  /** Values to compute only because they fail where a row of the table would have. */
  List<Expr> overflowChecks() {
    return overflowChecks;
  }

  List<Expr> counts(Expr value, List<Expr> conditions) {
    if (isChoice(value) && !Nulls.notNull(value).equals(Literal.TRUE)) {
      return ofBranches(value, conditions, this::counts);
    }
    Expr notNull = Nulls.notNull(value);
    return notNull.equals(Literal.FALSE)
        ? List.of()
        : List.of(measures.rows(and(conditions, notNull)));
  }

  List<Expr> sums(Expr value, List<Expr> conditions) {
    if (value instanceof Literal literal && literal.isNull()) {
      return List.of();
    } else if (value.type() == ScalarType.BOOLEAN) {
      return List.of(
          measures.timesRows(Literal.of(1), and(conditions, value)),
          measures.timesRows(Literal.of(0), and(conditions, Nulls.notNull(value))));
    } else if (!measures.readsTable(value) || staysWhole(BuiltIn.SUM, value, conditions)) {
      return List.of(measures.sum(value, conditions));
    } else if (isChoice(value)) {
      return choiceSums(value, conditions);
    } else if (value instanceof Cast cast && keepsSums(cast)) {
      return sums(cast.operand(), conditions);
    } else if (value instanceof Call call
        && call.arguments().size() == 2
        && call.type() != ScalarType.FLOAT
        && call.arguments().stream().allMatch(argument -> argument.type().isNumeric())) {
      Optional<List<Expr>> terms = linearSums(call, conditions);
      if (terms.isPresent()) {
        checkOverflow(call, conditions);
        return terms.get();
      }
    }
    return List.of(measures.sum(value, conditions));
  }

  List<Expr> extremes(boolean isLeast, Expr value, List<Expr> conditions) {
    if (value instanceof Literal literal && literal.isNull()) {
      return List.of();
    } else if (value instanceof Symbol
        || !measures.readsTable(value)
        || staysWhole(isLeast ? BuiltIn.MIN : BuiltIn.MAX, value, conditions)) {
      return List.of(measures.extreme(isLeast, value, conditions));
    } else if (isChoice(value)) {
      return ofBranches(value, conditions, (result, taken) -> extremes(isLeast, result, taken));
    } else if (value.type() == ScalarType.BOOLEAN) {
      Literal winner = isLeast ? Literal.FALSE : Literal.TRUE;
      return List.of(
          measures.extreme(
              isLeast, winner, and(conditions, isLeast ? Nulls.negation(value) : value)),
          measures.extreme(
              isLeast,
              isLeast ? Literal.TRUE : Literal.FALSE,
              and(conditions, Nulls.notNull(value))));
    }
    List<Expr> variable =
        value.children().stream().filter(child -> !Exprs.isConstant(child)).toList();
    Monotonicity direction =
        variable.size() == 1 ? direction(value, variable.get(0)) : Monotonicity.NONE;
    if (direction != Monotonicity.INCREASING && direction != Monotonicity.DECREASING) {
      return List.of(measures.extreme(isLeast, value, conditions));
    }
    return Items.map(
        extremes(isLeast == (direction == Monotonicity.INCREASING), variable.get(0), conditions),
        (Expr extreme) -> Exprs.replace(value, Map.of(variable.get(0), extreme)));
  }

  private boolean staysWhole(BuiltIn function, Expr value, List<Expr> conditions) {
    return !prefersColumns && measures.computes(function, value, conditions);
  }

  private List<Expr> choiceSums(Expr choice, List<Expr> conditions) {
    if (!Nulls.notNull(choice).equals(Literal.TRUE)) {
      return ofBranches(choice, conditions, this::sums);
    }
    // Every row takes part, so a branch of 0 needs no count of its own.
    return Items.concat(
        ofBranches(
            choice, conditions, (value, taken) -> isZero(value) ? List.of() : sums(value, taken)),
        List.of(measures.timesRows(Literal.of(0), conditions)));
  }

  private Optional<List<Expr>> linearSums(Call call, List<Expr> conditions) {
    Expr left = call.arguments().get(0);
    Expr right = call.arguments().get(1);
    // The difference of two large floating sums would lose the digits of the small differences.
    if ((call.is(BuiltIn.PLUS) || call.is(BuiltIn.MINUS)) && !call.type().isFloating()) {
      List<Expr> ofRight = sums(right, and(conditions, Nulls.notNull(left)));
      return Optional.of(
          Items.concat(
              sums(left, and(conditions, Nulls.notNull(right))),
              call.is(BuiltIn.PLUS) ? ofRight : scaled(ofRight, BuiltIn.TIMES, Literal.of(-1))));
    } else if (call.is(BuiltIn.TIMES) && isFactor(left)) {
      return Optional.of(scaled(sums(right, conditions), BuiltIn.TIMES, left));
    } else if (call.is(BuiltIn.TIMES) && isFactor(right)) {
      return Optional.of(scaled(sums(left, conditions), BuiltIn.TIMES, right));
    } else if (call.is(BuiltIn.DIVIDE)
        && right instanceof Literal
        && !isZero(right)
        && call.type() == ScalarType.DOUBLE) {
      return Optional.of(scaled(sums(left, conditions), BuiltIn.DIVIDE, right));
    }
    return Optional.empty();
  }

  /** Whether the value is the same for all rows of a partial row, and safe to compute for any. */
  private boolean isFactor(Expr value) {
    return !measures.readsTable(value) && Fallibility.cannotFail(value);
  }

  private List<Expr> scaled(List<Expr> terms, BuiltIn operator, Expr factor) {
    return Items.map(terms, (Expr term) -> functions.scalar(operator, List.of(term, factor)));
  }

  /** Integer arithmetic on one column overflows for some row if it does at an end of the column. */
  private void checkOverflow(Call call, List<Expr> conditions) {
    Set<Symbol> columns = Exprs.symbols(call);
    if (!prefersColumns
        || !call.type().isInteger()
        || columns.size() != 1
        || Exprs.contains(call, MeasureAlgebra::isChoice)) {
      return;
    }
    Symbol column = columns.iterator().next();
    for (boolean isLeast : List.of(true, false)) {
      overflowChecks.add(
          Exprs.replace(call, Map.of(column, measures.extreme(isLeast, column, conditions))));
    }
  }

  /** A widened column is left whole, since a source sums it as it is. */
  private static boolean keepsSums(Cast cast) {
    return cast.type().isNumeric()
        && cast.type() != ScalarType.FLOAT
        && (cast.operand().type() == ScalarType.BOOLEAN
            || (Fallibility.isWidening(cast) && !(cast.operand() instanceof Symbol)));
  }

  private static Monotonicity direction(Expr function, Expr argument) {
    if (function instanceof Cast cast) {
      return Fallibility.isWidening(cast)
              || (argument.type().isTimestamp() && cast.type() == ScalarType.DATE)
          ? Monotonicity.INCREASING
          : Monotonicity.NONE;
    }
    Monotonicity direction =
        function instanceof Call call
            ? call.monotonicity(call.arguments().indexOf(argument))
            : Monotonicity.NONE;
    // NaN stays the greatest value under a falling function.
    boolean mayBeNaN =
        argument.type().isFloating()
            && MonotoneChain.of(argument)
                .filter(chain -> !chain.column().type().isFloating())
                .isEmpty();
    return direction == Monotonicity.DECREASING && mayBeNaN ? Monotonicity.NONE : direction;
  }

  private static boolean isChoice(Expr value) {
    return value instanceof Case || value instanceof Coalesce;
  }

  private static boolean isZero(Expr value) {
    return value instanceof Literal literal
        && literal.value() instanceof Number number
        && number.doubleValue() == 0;
  }

  private static List<Expr> ofBranches(
      Expr choice, List<Expr> conditions, BiFunction<Expr, List<Expr>, List<Expr>> terms) {
    return branches(choice, conditions).stream()
        .flatMap(branch -> terms.apply(branch.value(), branch.conditions()).stream())
        .toList();
  }

  private static List<Branch> branches(Expr choice, List<Expr> conditions) {
    List<Branch> branches = new ArrayList<>();
    List<Expr> untaken = conditions;
    if (choice instanceof Case when) {
      for (Case.When branch : when.branches()) {
        branches.add(new Branch(branch.result(), and(untaken, branch.condition())));
        untaken = and(untaken, Nulls.notTrue(branch.condition()));
      }
      branches.add(new Branch(when.otherwise(), untaken));
      return branches;
    }
    for (Expr value : choice.children()) {
      branches.add(new Branch(value, untaken));
      untaken = and(untaken, Nulls.negation(Nulls.notNull(value)));
    }
    return branches;
  }

  private static List<Expr> and(List<Expr> conditions, Expr more) {
    return Exprs.conjuncts(Exprs.and(Exprs.and(conditions), more));
  }
}
