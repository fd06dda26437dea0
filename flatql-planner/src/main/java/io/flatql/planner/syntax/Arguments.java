package io.flatql.planner.syntax;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Java values of the {@code ?} or {@code :name} parameters in one stretch of text. */
public record Arguments(List<?> positional, Map<String, ?> named) {
  public static final Arguments NONE = new Arguments(List.of(), Map.of());

  /** The values for texts that are bound as one block. Only the other may have positional ones. */
  public Arguments and(Arguments other) {
    Map<String, @Nullable Object> both = new LinkedHashMap<>(named);
    other.named.forEach(
        (name, value) -> {
          for (String known : named.keySet()) {
            if (known.equalsIgnoreCase(name) && !Objects.equals(named.get(known), value)) {
              throw new QueryException(
                  ErrorCode.INVALID_PARAMETER,
                  "The parameter :"
                      + name
                      + " has two values in steps that make one SELECT. Give one another name");
            }
          }
          both.put(name, value);
        });
    return new Arguments(other.positional, both);
  }
}
