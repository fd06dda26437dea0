package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;

/**
 * One part of a name, in the case it was written in and without its quotes.
 *
 * @param quoted whether it stood in double quotes or backticks, in which case it may hold dots
 */
public record Identifier(String text, boolean quoted, Span span) {
  /** A name that does not come from the text of a statement. */
  public static Identifier of(String text) {
    return new Identifier(text, true, Span.NONE);
  }
}
