package io.flatql.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a resolved call's handle says of it. */
class FunctionTraitsTest {
  private static final Functions FUNCTIONS = FunctionRegistry.standard();
  private static final Expr NUMBER = new Symbol("n", ScalarType.BIGINT);
  private static final Expr TIME = new Symbol("t", ScalarType.TIMESTAMP);

  @Test
  void anAliasResolvesToTheSameHandle() {
    assertThat(call("plus", NUMBER, NUMBER)).isEqualTo(call("+", NUMBER, NUMBER));
    assertThat(FUNCTIONS.aggregate("mean", List.of(NUMBER)).is(BuiltIn.AVG)).isTrue();
  }

  @Test
  void twoVolatileCallsDiffer() {
    assertThat(call("random")).isNotEqualTo(call("random"));
    assertThat(Exprs.isConstant(call("random"))).isFalse();
  }

  @Test
  void strictnessBelongsToTheOverload() {
    assertThat(call("abs", NUMBER).has(Trait.STRICT)).isTrue();
    assertThat(call("greatest", NUMBER, NUMBER).has(Trait.STRICT)).isFalse();
  }

  @Test
  void theDirectionFollowsTheArgumentAndTheLiteralsBesideIt() {
    assertThat(call("-", NUMBER, Literal.of(1)).monotonicity(0)).isEqualTo(Monotonicity.INCREASING);
    assertThat(call("-", Literal.of(1), NUMBER).monotonicity(1)).isEqualTo(Monotonicity.DECREASING);
    assertThat(call("*", NUMBER, Literal.of(-2)).monotonicity(0))
        .isEqualTo(Monotonicity.DECREASING);
    assertThat(call("*", NUMBER, NUMBER).monotonicity(0)).isEqualTo(Monotonicity.NONE);
    assertThat(call("year", TIME).monotonicity(1)).isEqualTo(Monotonicity.INCREASING);
    assertThat(call("month", TIME).monotonicity(1)).isEqualTo(Monotonicity.NONE);
  }

  @Test
  void addingDaysKeepsTheOrderAndAddingMonthsDoesNot() {
    Expr day = new Literal(new IntervalValue(0, 1, 0), ScalarType.INTERVAL);
    Expr month = new Literal(new IntervalValue(1, 0, 0), ScalarType.INTERVAL);
    assertThat(call("+", TIME, day).monotonicity(0)).isEqualTo(Monotonicity.INCREASING);
    assertThat(call("+", TIME, month).monotonicity(0)).isEqualTo(Monotonicity.PIECEWISE);
  }

  private static Call call(String name, Expr... arguments) {
    return (Call) FUNCTIONS.scalar(name, List.of(arguments));
  }
}
