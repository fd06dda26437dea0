package io.flatql.planner.function;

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
    /** No overload asks for a list. */
    NONE,
    /** The argument is a list, so a mapped column is read as one. */
    LIST,
    /** The function means one thing on text and another on a list. */
    TEXT_OR_LIST
  }

  /** The declared name, for messages and plans. */
  String name();

  BuiltIn builtIn();

  Kind kind();

  /** Whether every overload has the trait. */
  boolean has(Trait trait);

  ListUse listUse(int position);
}
