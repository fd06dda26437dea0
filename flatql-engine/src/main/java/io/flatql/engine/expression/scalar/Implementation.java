package io.flatql.engine.expression.scalar;

import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.engine.expression.kernel.OncePerValue;
import io.flatql.engine.expression.signature.OverloadTraits;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.function.Monotonicity;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the kernel and the rewrite of one overload of a scalar function.
 *
 * @param rewrite gives the expression that a resolved call stands for, often the call itself
 * @param kernels makes the kernel of a call; null if the rewrite always leaves another expression
 * @param isStrict whether the result is NULL when any argument is
 * @param order how the result follows each argument
 */
public record Implementation(
    BiFunction<Functions, Call, Expr> rewrite,
    @Nullable Function<Call, Kernel> kernels,
    boolean isStrict,
    OrderRule order)
    implements OverloadTraits {

  /** A function that is NULL where an argument is. The kernel sees only the other rows. */
  static Implementation strict(Kernel kernel) {
    return prepared(call -> kernel);
  }

  /** A strict function whose kernel is made for each call, and so can use its literals. */
  public static Implementation prepared(Function<Call, Kernel> kernels) {
    return computed(call -> Kernels.skippingNulls(kernels.apply(call))).declaredStrict();
  }

  /** The same, for a kernel that takes far longer than looking its text up. */
  static Implementation costly(Function<Call, Kernel> kernels) {
    return prepared(call -> OncePerValue.of(call, kernels.apply(call)));
  }

  /** A function whose kernel sees every row. */
  static Implementation seeingNulls(Kernel kernel) {
    return computed(call -> kernel);
  }

  static Implementation computed(Function<Call, Kernel> kernels) {
    return new Implementation((functions, call) -> call, kernels, false, OrderRule.NONE);
  }

  /** A function that stands for another expression. */
  public static Implementation expansion(BiFunction<Functions, Call, Expr> rewrite) {
    return new Implementation(rewrite, null, false, OrderRule.NONE);
  }

  /** This function, with its calls put in a canonical form first. */
  Implementation rewritten(BiFunction<Functions, Call, Expr> canonical) {
    return new Implementation(canonical, kernels, isStrict, order);
  }

  /** This function, whose kernel itself gives NULL where an argument is NULL. */
  Implementation declaredStrict() {
    return new Implementation(rewrite, kernels, true, order);
  }

  Implementation monotone(OrderRule rule) {
    return new Implementation(rewrite, kernels, isStrict, rule);
  }

  @Override
  public List<Object> turningPoints(List<Expr> arguments, Object low, Object high) {
    return order.turningPoints(arguments, low, high);
  }

  @Override
  public Monotonicity monotonicity(List<Expr> arguments, int position) {
    return order.monotonicity(arguments, position);
  }
}
