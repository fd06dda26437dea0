package io.flatql.planner.expression;

import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import java.util.Optional;

/**
 * An expression that never falls as one call of {@code geo_distance} rises, such as {@code
 * round(geo_distance(...) / 1000)}.
 *
 * @param scale makes the expression's value from the metres
 */
public record ScaledDistance(Call metres, MonotoneChain scale) {
  public static Optional<ScaledDistance> of(Expr expr) {
    return findCall(expr)
        .flatMap(
            call -> MonotoneChain.over(call, expr).map(chain -> new ScaledDistance(call, chain)))
        .filter(distance -> distance.scale.direction() == Monotonicity.INCREASING);
  }

  private static Optional<Call> findCall(Expr expr) {
    return expr instanceof Call call && call.is(BuiltIn.GEO_DISTANCE)
        ? Optional.of(call)
        : expr.children().stream().flatMap(child -> findCall(child).stream()).findFirst();
  }
}
