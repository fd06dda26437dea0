package io.flatql.internal.split;

import io.flatql.planner.syntax.Arguments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one call's {@code ?} or {@code :name} parameters. */
record SavedParameters(List<SavedValue> positional, Map<String, SavedValue> named) {
  static SavedParameters of(Arguments arguments) {
    Map<String, SavedValue> named = new LinkedHashMap<>();
    arguments.named().forEach((name, value) -> named.put(name, SavedValue.of(value)));
    return new SavedParameters(SavedValue.ofEach(arguments.positional()), named);
  }

  Arguments restore() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    named.forEach((name, value) -> values.put(name, value.restore()));
    return new Arguments(SavedValue.restoreEach(positional), values);
  }

  boolean hasValues() {
    return !positional.isEmpty() || !named.isEmpty();
  }
}
