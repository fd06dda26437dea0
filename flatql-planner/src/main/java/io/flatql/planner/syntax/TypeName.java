package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;

/** The target of a cast, as written. */
public sealed interface TypeName {

  Span span();

  /**
   * A type such as {@code DECIMAL(18, 3)}.
   *
   * @param name in upper case, with single spaces between its words: {@code DOUBLE PRECISION}
   */
  record Simple(String name, List<Integer> arguments, Span span) implements TypeName {
    public Simple {
      arguments = List.copyOf(arguments);
    }
  }

  /** {@code element[]}. */
  record ListOf(TypeName element, Span span) implements TypeName {}

  /** {@code STRUCT(name type, ...)}; the two lists run in parallel. */
  record StructOf(List<Identifier> names, List<TypeName> types, Span span) implements TypeName {
    public StructOf {
      names = List.copyOf(names);
      types = List.copyOf(types);
    }
  }
}
