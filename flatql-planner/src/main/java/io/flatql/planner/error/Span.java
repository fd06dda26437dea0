package io.flatql.planner.error;

/** A stretch of SQL text: the characters of {@code source} from {@code start} up to {@code end}. */
public record Span(String source, int start, int end) {
  /** The place of something that was not written as text. */
  public static final Span NONE = new Span("", 0, 0);

  public boolean isKnown() {
    return !source.isEmpty();
  }

  public String text() {
    return source.substring(start, end);
  }

  /** The line on which the span starts, from 1. */
  public int line() {
    return 1 + (int) source.chars().limit(start).filter(character -> character == '\n').count();
  }

  /** The column at which the span starts, from 1. */
  public int column() {
    return start - source.lastIndexOf('\n', start - 1);
  }

  @Override
  public String toString() {
    return text();
  }
}
