package io.flatql.planner.expression;

import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * How ES|QL computes a scalar function. For any arguments, the form gives the engine's result or
 * makes ES|QL send a warning. It warns wherever the engine fails.
 */
@FunctionalInterface
public interface EsqlForm {
  EsqlForm NONE =
      (call, arguments) -> {
        throw UntranslatableException.of(call);
      };

  /**
   * Translates a call.
   *
   * @param arguments translates the argument at a position
   * @throws UntranslatableException if the two would not agree on this call
   */
  EsqlExpr translate(Call call, IntFunction<EsqlExpr> arguments);

  /** A function of ES|QL that takes the same arguments. */
  static EsqlForm named(String function) {
    return (call, arguments) ->
        new EsqlExpr.Invocation(
            function, IntStream.range(0, call.arguments().size()).mapToObj(arguments).toList());
  }
}
