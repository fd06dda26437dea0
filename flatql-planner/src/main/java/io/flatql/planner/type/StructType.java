package io.flatql.planner.type;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A fixed sequence of fields with distinct names. */
public record StructType(List<Field> fields) implements SqlType {
  /** One member of a struct. */
  public record Field(String name, SqlType type) {}

  /** The type of {@code (a, b)}, whose fields are known by position and named #1, #2 and so on. */
  public static StructType positional(List<SqlType> types) {
    return new StructType(
        IntStream.range(0, types.size())
            .mapToObj(i -> new Field("#" + (i + 1), types.get(i)))
            .toList());
  }

  public boolean isPositional() {
    return !fields.isEmpty() && fields.get(0).name().equals("#1");
  }

  /** The position of the field with this name, preferably in the same case, or -1. */
  public int indexOf(String name) {
    int found = -1;
    for (int i = 0; i < fields.size(); i++) {
      String candidate = fields.get(i).name();
      if (candidate.equals(name) || (found < 0 && candidate.equalsIgnoreCase(name))) {
        found = i;
      }
    }
    return found;
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.name() + " " + field.type())
        .collect(Collectors.joining(", ", "STRUCT(", ")"));
  }
}
