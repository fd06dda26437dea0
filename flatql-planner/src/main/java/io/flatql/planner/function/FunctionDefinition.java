package io.flatql.planner.function;

import io.flatql.planner.type.SqlType;

/** A function with all its overloads, as its name or any of its aliases finds it. */
public interface FunctionDefinition {
  /** Where a function may be called. An aggregate is also a window function. */
  enum Kind {
    SCALAR,
    AGGREGATE,
    WINDOW
  }

  /** Whether an argument is a list, which decides how a mapped column is read there. */
  enum ListUse {
    /** Reading a mapped column as a list would not change what a valid call means. */
    NONE,
    /** The argument is a list, so a mapped column is read as one. */
    LIST,
    /** The function means one thing on such a scalar and another on a list of them. */
    SCALAR_OR_LIST
  }

  /** The declared name, for messages and plans. */
  String name();

  /** What it gives, in a sentence. */
  String help();

  BuiltIn builtIn();

  Kind kind();

  /** Whether every overload has the trait. */
  boolean has(Trait trait);

  /** How the function takes a column whose values, or whose elements, have the given type. */
  ListUse listUse(int position, SqlType scalar);
}
