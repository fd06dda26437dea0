package io.flatql.planner.type;

/** A list of values of one type. */
public record ListType(SqlType element) implements SqlType {
  @Override
  public String toString() {
    return element + "[]";
  }
}
