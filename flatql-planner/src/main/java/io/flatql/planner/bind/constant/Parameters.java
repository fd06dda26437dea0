package io.flatql.planner.bind.constant;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Identifiers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Java values of a statement's {@code ?} or {@code :name} parameters. */
public final class Parameters {
  public static final Parameters NONE = new Parameters(List.of(), Map.of());

  private final List<?> positional;
  private final Map<String, ?> named;

  private Parameters(List<?> positional, Map<String, ?> named) {
    this.positional = positional;
    this.named = named;
  }

  public static Parameters of(Arguments arguments) {
    return new Parameters(arguments.positional(), arguments.named());
  }

  public int positionalCount() {
    return positional.size();
  }

  public @Nullable Object get(int index) {
    if (index >= positional.size()) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "Parameter "
              + (index + 1)
              + " has no value: "
              + positional.size()
              + " given"
              + (positional.isEmpty()
                  ? ". select, groupBy and orderBy take :name parameters in a Map"
                  : ""));
    }
    return positional.get(index);
  }

  public @Nullable Object get(String name) {
    List<String> names = List.copyOf(named.keySet());
    int index = Identifiers.indexOf(names, name);
    if (index < 0) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "The parameter :"
              + name
              + " has no value: "
              + (names.isEmpty()
                  ? "named parameters are given in a Map"
                  : "values were given for " + names));
    }
    return named.get(names.get(index));
  }
}
