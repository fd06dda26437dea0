package io.flatql.planner.type;

import java.util.List;
import java.util.stream.Collectors;

/** A fixed sequence of fields with distinct names. */
public record StructType(List<Field> fields) implements SqlType {
  /** One member of a struct. */
  public record Field(String name, SqlType type) {}

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.name() + " " + field.type())
        .collect(Collectors.joining(", ", "STRUCT(", ")"));
  }
}
