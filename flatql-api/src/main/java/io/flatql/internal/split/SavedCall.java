package io.flatql.internal.split;

import io.flatql.planner.syntax.Arguments;
import java.util.List;

/**
 * A step of a {@link Recipe} as plain values, which JSON holds and {@code equals} compares.
 *
 * @param other the calls that built the relation that was passed to it, or none
 */
public record SavedCall(
    String method, List<String> texts, SavedParameters parameters, List<SavedCall> other) {
  static SavedCall of(Recipe.Step step) {
    Recipe other = step.other();
    return new SavedCall(
        step.method(),
        step.texts(),
        SavedParameters.of(step.parameters()),
        other == null ? List.of() : other.save());
  }

  public String text(int position) {
    return texts.get(position);
  }

  public Arguments arguments() {
    return parameters.restore();
  }
}
