package io.flatql.planner.syntax;

import java.util.List;
import java.util.Map;

/** The Java values of the {@code ?} or {@code :name} parameters in one stretch of text. */
public record Arguments(List<?> positional, Map<String, ?> named) {
  public static final Arguments NONE = new Arguments(List.of(), Map.of());
}
