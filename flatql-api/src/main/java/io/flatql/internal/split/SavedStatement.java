package io.flatql.internal.split;

import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The statement that was cut. Unfinished exports store it, so every later release must read it.
 *
 * @param text how it was written, for messages
 * @param now the value of {@code now()} in every split
 */
public record SavedStatement(
    String text, List<SavedCall> calls, Instant now, List<StructType.Field> columns) {
  /**
   * A call without an alias is named after its text, which releases spell differently. The files of
   * one export must agree, so a statement that is cut again keeps the names that it had.
   */
  public SavedStatement withGeneratedNamesOf(SavedStatement earlier) {
    if (earlier.columns.size() != columns.size()) {
      return this;
    }
    List<StructType.Field> named = new ArrayList<>(columns);
    for (int i = 0; i < named.size(); i++) {
      String name = earlier.columns.get(i).name();
      if (name.contains("(")) {
        named.set(i, new StructType.Field(name, columns.get(i).type()));
      }
    }
    return new SavedStatement(text, calls, now, List.copyOf(named));
  }
}
