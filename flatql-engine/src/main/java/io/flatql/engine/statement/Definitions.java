package io.flatql.engine.statement;

import io.flatql.engine.function.FunctionRegistry;
import io.flatql.planner.syntax.Views;

/** What the application has added to the language: its views, and a registry with its functions. */
public record Definitions(Views views, FunctionRegistry functions) {
  public static final Definitions NONE = new Definitions(Views.NONE, FunctionRegistry.standard());
}
