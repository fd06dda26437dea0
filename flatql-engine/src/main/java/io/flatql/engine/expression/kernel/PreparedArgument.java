package io.flatql.engine.expression.kernel;

import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel derives from some of its arguments, such as a compiled pattern. It is derived once
 * if they are literals, and otherwise whenever they differ from those of the row before.
 */
public final class PreparedArgument<T> {
  private final Function<ArgumentRow, T> derivation;
  private final int[] varying;
  private final @Nullable Vector[] lastVectors;
  private int lastIndex;
  private @Nullable T value;

  /** Prepares for the arguments at these positions, as far as the call has them. */
  public PreparedArgument(Call call, Function<ArgumentRow, T> derivation, int... positions) {
    List<Expr> arguments = call.arguments();
    this.derivation = derivation;
    this.varying =
        Arrays.stream(positions)
            .filter(at -> at < arguments.size() && !(arguments.get(at) instanceof Literal))
            .toArray();
    this.lastVectors = new Vector[varying.length];
  }

  public T get(ArgumentRow row) {
    if (value == null || hasChanged(row)) {
      value = derivation.apply(row);
      lastIndex = row.index();
      for (int i = 0; i < varying.length; i++) {
        lastVectors[i] = row.vector(varying[i]);
      }
    }
    return value;
  }

  private boolean hasChanged(ArgumentRow row) {
    for (int i = 0; i < varying.length; i++) {
      Vector last = lastVectors[i];
      if (last == null || last.compare(lastIndex, row.vector(varying[i]), row.index()) != 0) {
        return true;
      }
    }
    return false;
  }
}
