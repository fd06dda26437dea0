package io.flatql.engine.expression.signature;

import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.FunctionHandle;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.function.Trait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One signature of a function and what implements it: the handle that a resolved call carries.
 *
 * @param <I> what implements it
 */
public final class Overload<I extends OverloadTraits> implements FunctionHandle {
  private final Declaration<I> function;
  private final Signature signature;
  private final I implementation;

  Overload(Declaration<I> function, Signature signature, I implementation) {
    this.function = function;
    this.signature = signature;
    this.implementation = implementation;
  }

  /** What implements a call's handle, or null if that is not of the given class. */
  public static <T> @Nullable T implementationOf(FunctionHandle handle, Class<T> type) {
    return handle instanceof Overload<?> overload && type.isInstance(overload.implementation)
        ? type.cast(overload.implementation)
        : null;
  }

  /**
   * The handle for one more call. That of a volatile call is its own, so it equals no other call.
   */
  Overload<I> forNewCall() {
    return has(Trait.VOLATILE) ? new Overload<>(function, signature, implementation) : this;
  }

  public I implementation() {
    return implementation;
  }

  Signature signature() {
    return signature;
  }

  @Override
  public String name() {
    return function.name();
  }

  @Override
  public BuiltIn builtIn() {
    return function.builtIn();
  }

  @Override
  public boolean has(Trait trait) {
    return function.has(trait) || (trait == Trait.STRICT && implementation.isStrict());
  }

  @Override
  public List<Object> turningPoints(List<Expr> arguments, Object low, Object high) {
    return implementation.turningPoints(arguments, low, high);
  }

  @Override
  public Monotonicity monotonicity(List<Expr> arguments, int position) {
    return implementation.monotonicity(arguments, position);
  }

  @Override
  public EsqlForm esqlForm() {
    return function.esqlForm();
  }
}
