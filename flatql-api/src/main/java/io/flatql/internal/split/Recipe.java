package io.flatql.internal.split;

import io.flatql.planner.syntax.Arguments;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the public API that built a relation. Another JVM repeats them to get the same
 * statement, so no syntax tree has to travel.
 *
 * @param input the recipe of the relation on which {@code last} was called, if there was one
 */
public record Recipe(@Nullable Recipe input, Step last) {
  /**
   * One call of a method of {@code FlatQL} or {@code Relation}.
   *
   * @param texts its arguments, other than parameters and relations
   * @param other the recipe of the relation that was passed to it
   */
  public record Step(
      String method, List<String> texts, Arguments parameters, @Nullable Recipe other) {
    public static Step of(String method, String... texts) {
      return new Step(method, Arrays.asList(texts.clone()), Arguments.NONE, null);
    }

    public Step with(Arguments values) {
      return new Step(method, texts, values, other);
    }

    public Step with(Recipe relation) {
      return new Step(method, texts, parameters, relation);
    }
  }

  public static Recipe startingWith(Step first) {
    return new Recipe(null, first);
  }

  public Recipe then(Step next) {
    return new Recipe(this, next);
  }

  /** The calls in the order in which they were made. */
  public List<SavedCall> save() {
    Deque<SavedCall> calls = new ArrayDeque<>();
    for (Recipe rest = this; rest != null; rest = rest.input) {
      calls.addFirst(SavedCall.of(rest.last));
    }
    return List.copyOf(calls);
  }
}
