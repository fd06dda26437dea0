package io.flatql.planner.collect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Maps, concatenates and prints collections. */
public final class Items {
  private Items() {}

  public static <T, R> List<R> map(Collection<? extends T> items, Function<T, R> mapper) {
    List<R> mapped = new ArrayList<>(items.size());
    for (T item : items) {
      mapped.add(mapper.apply(item));
    }
    return Collections.unmodifiableList(mapped);
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  /** The items as text. */
  public static String join(Collection<?> items, String separator) {
    return items.stream().map(Object::toString).collect(Collectors.joining(separator));
  }
}
