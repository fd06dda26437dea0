package io.flatql.planner.syntax;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** The functions that take a list and then a lambda. The parser and the binder both know them. */
public enum LambdaFunction {
  TRANSFORM("list_transform", "array_transform", "list_apply", "array_apply", "apply", "transform"),
  FILTER("list_filter", "array_filter", "filter"),
  REDUCE("list_reduce", "array_reduce", "reduce");

  private final Set<String> names;

  LambdaFunction(String... names) {
    this.names = Set.of(names);
  }

  /** The function with this name, in lower case. */
  public static Optional<LambdaFunction> named(String name) {
    return Arrays.stream(values()).filter(function -> function.names.contains(name)).findFirst();
  }
}
