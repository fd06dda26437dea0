package io.flatql.engine.stage;

import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A value that the planner either has, or can make once some questions are answered. Planning is
 * written as a chain of {@link #then} calls, and so never waits for a source itself.
 */
public sealed interface Staged<T> {
  record Done<T>(T value) implements Staged<T> {}

  /** The runner answers the questions side by side, and then calls {@code rest} once. */
  record Waiting<T>(List<Question<?>> questions, Supplier<Staged<T>> rest) implements Staged<T> {}

  static <T> Staged<T> done(T value) {
    return new Done<>(value);
  }

  /** The values of independent parts. Their questions share round trips. */
  static <T> Staged<List<T>> all(List<Staged<T>> parts) {
    List<T> values = new ArrayList<>();
    List<Question<?>> questions = new ArrayList<>();
    for (Staged<T> part : parts) {
      if (part instanceof Waiting<T> waiting) {
        questions.addAll(waiting.questions());
      } else {
        values.add(((Done<T>) part).value());
      }
    }
    return values.size() == parts.size()
        ? done(values)
        : new Waiting<>(
            questions,
            () ->
                all(
                    Items.map(
                        parts,
                        (Staged<T> part) ->
                            part instanceof Waiting<T> waiting ? waiting.rest().get() : part)));
  }

  /** One independent part for each item. */
  static <I, T> Staged<List<T>> each(Collection<? extends I> items, Function<I, Staged<T>> part) {
    return all(Items.map(items, part));
  }

  default <R> Staged<R> then(Function<T, Staged<R>> next) {
    return this instanceof Waiting<T> waiting
        ? new Waiting<>(waiting.questions(), () -> waiting.rest().get().then(next))
        : next.apply(((Done<T>) this).value());
  }

  default <R> Staged<R> map(Function<T, R> change) {
    return then(value -> done(change.apply(value)));
  }
}
